"""`warpwatch report`: the findings, figures and tables as one page."""

import argparse
from pathlib import Path

from warpwatch.errors import notify
from warpwatch.output import write_files
from warpwatch.results.overlay import add_overlay_arguments, load_overlay

_MARKDOWN = (".md",)
_HTML = (".html", ".htm")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_overlay_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=_page_path,
        required=True,
        metavar="FILE",
        help="NAME.html, which is self-contained, or NAME.md, whose figures go in NAME_figures/",
    )


def run(args: argparse.Namespace) -> int:
    overlay = load_overlay(args)

    from warpwatch.report.content import gather_content
    from warpwatch.report.pages import html_files, markdown_files

    make_files = markdown_files if args.output.suffix.lower() in _MARKDOWN else html_files
    write_files(make_files(gather_content(overlay), args.output), args.files)
    for warning in overlay.warnings():
        notify(warning)
    print(f"Wrote the report to {args.output}")
    return 0


def _page_path(text: str) -> Path:
    """Any other ending is probably a mistake, such as a result file placed after -o."""
    path = Path(text)
    if path.suffix.lower() not in _MARKDOWN + _HTML:
        raise argparse.ArgumentTypeError(f"{text} must end in .html or .md")
    return path

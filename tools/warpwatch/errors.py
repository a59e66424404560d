"""How the commands tell the user that something is wrong."""

import sys

from warpwatch.text import printable


class InputError(Exception):
    """Something that the user can fix. It ends the command with one line and status 2."""


def notify(message: str) -> None:
    print(f"warpwatch: {printable(message)}", file=sys.stderr)

"""Builds folders of runs."""

from datetime import UTC, datetime, timedelta

from result_files import CONTEXT, write_results


def write_run(folder, day, rows, name=None, **context):
    """A context value of None leaves its key out. The files' names sort against their dates."""
    date = (datetime(2027, 1, 1, tzinfo=UTC) + timedelta(days=day)).isoformat()
    context = CONTEXT | {"date": date, "commit": f"c{day}"} | context
    kept = {key: value for key, value in context.items() if value is not None}
    return write_results(folder / (name or f"{999 - day}.json"), rows, kept)

"""Reads the Chrome trace that `warpwatch-bench --timeline` writes."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from warpwatch.errors import InputError
from warpwatch.results.json_file import finite_number


class Activity(NamedTuple):
    name: str
    start_ns: float  # from the start of the recorded call
    end_ns: float


@dataclass(frozen=True)
class Timeline:
    """One recorded call of a case's body."""

    path: Path
    case: str
    lanes: dict[str, list[Activity]]
    recorded_ns: float
    undisturbed_ns: float  # the case's Time, measured without recording


def is_timeline(document: Any) -> bool:
    return isinstance(document, dict) and "traceEvents" in document


def parse_timelines(path: Path, document: Any) -> list[Timeline]:
    try:
        events_by_case = defaultdict(list)
        for event in document["traceEvents"]:
            events_by_case[event["pid"]].append(event)
        return [_timeline(path, events) for events in events_by_case.values()]
    except KeyError as error:
        raise InputError(f"{path}: not a timeline from warpwatch-bench: {error} is missing") from error
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: not a timeline from warpwatch-bench: {error}") from error


def _timeline(path: Path, events: list[dict[str, Any]]) -> Timeline:
    by_kind = defaultdict(list)
    for event in events:
        by_kind[event["name"] if event["ph"] == "M" else event.get("cat")].append(event)
    if len(by_kind["process_name"]) != 1 or len(by_kind["pass"]) != 1:
        raise ValueError("each pid needs one process_name and one event of category pass")
    whole = by_kind["pass"][0]
    lane_names = {event["tid"]: str(event["args"]["name"]) for event in by_kind["thread_name"]}
    lanes = defaultdict(list)
    for event in sorted(by_kind["activity"], key=lambda event: event["tid"]):
        start_ns = _nanoseconds(event["ts"]) - _nanoseconds(whole["ts"])
        activity = Activity(str(event["name"]), start_ns, start_ns + _nanoseconds(event["dur"]))
        lanes[lane_names[event["tid"]]].append(activity)
    recorded_ns, undisturbed_ns = _nanoseconds(whole["dur"]), _nanoseconds(whole["args"]["undisturbed_us"])
    if not lanes or min(recorded_ns, undisturbed_ns) <= 0:
        raise ValueError("a recorded call is empty")
    return Timeline(path, str(by_kind["process_name"][0]["args"]["name"]), dict(lanes), recorded_ns, undisturbed_ns)


def _nanoseconds(microseconds: Any) -> float:
    number = finite_number(microseconds)
    if number is None:
        raise ValueError(f"{microseconds!r:.40} is not a time")
    return 1e3 * number

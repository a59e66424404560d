"""Reads and checks what format 2 adds to Google Benchmark's JSON. docs/json.md describes it."""

from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple, TypeVar

from warpwatch.errors import InputError
from warpwatch.results.json_file import finite_number
from warpwatch.results.model import CLOCKS, Axes, AxisValue, Case, Kernel, Mark, Math, Roles, Row, RowFacts, Selection
from warpwatch.text import joined

_AXIS_TYPES = {"integer": (int,), "float": (int, float), "string": (str,)}
_ROLES = ("listed", "tunable")
_JSON_NAMES: dict[type, str] = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}

_Value = TypeVar("_Value")


class _Group(NamedTuple):
    question: str
    types: dict[str, str]  # by axis
    roles: Roles

    def has(self, axes: Axes) -> bool:
        return self.types.keys() - self.roles.tunables <= axes.keys() <= self.types.keys()

    def allows(self, axes: Axes) -> bool:
        return all(type(value) in _AXIS_TYPES[self.types[axis]] for axis, value in axes.items())


def _group(data: dict[str, Any], where: str) -> _Group:
    axes = {_field(str, axis, "name", where): axis for axis in _list_of(dict, data, "axes", where)}
    types = {name: _one_of(tuple(_AXIS_TYPES), axis, "type", where) for name, axis in axes.items()}
    role_of = {name: _one_of(_ROLES, axis, "role", where) for name, axis in axes.items() if "role" in axis}
    listed, tunables = (tuple(name for name in role_of if role_of[name] == role) for role in _ROLES)
    baseline = _field(str, {"baseline": ""} | data, "baseline", where)
    return _Group(_field(str, data, "question", where), types, Roles(listed, tunables, baseline))


class Groups:
    """The context's `warpwatch_groups`. Two may share a name, so a row's group is found by its axes too."""

    def __init__(self, context: dict[str, Any]) -> None:
        self._declared: dict[str, list[_Group]] = defaultdict(list)
        where = "warpwatch_groups"
        for data in _list_of(dict, context, where, "the context"):
            self._declared[_field(str, data, "name", where)].append(_group(data, where))

    def row_facts(self, name: str, row: Row) -> RowFacts | None:
        """None for a plain Google Benchmark row."""
        if "warpwatch" not in row:
            return None
        where = f"row {name}"
        data = _field(dict, row, "warpwatch", where)
        group, variant = _field(str, data, "group", where), _field(str, data, "variant", where)
        axes = {axis: _axis_value(value, axis, where) for axis, value in _field(dict, data, "axes", where).items()}
        marks = tuple(
            Mark(_field(str, mark, "name", where), _field(str, {"cause": ""} | mark, "cause", where))
            for mark in _list_of(dict, data, "marks", where)
        )
        clock = _one_of(CLOCKS, data, "clock", where)
        question, roles = self._question_and_roles(group, axes, where)
        uses_gpu = _field(bool, data, "uses_gpu", where)
        throttled_by = _field(str, {"throttled_by": ""} | data, "throttled_by", where)
        passes, math = _passes(data, where), _math(data, where)
        kernels = tuple(_kernel(each, where) for each in _list_of(dict, {"kernels": []} | data, "kernels", where))
        return RowFacts(
            group, variant, axes, clock, marks, question, uses_gpu, passes, throttled_by, roles, math, kernels
        )

    def _question_and_roles(self, group: str, axes: Axes, where: str) -> tuple[str, Roles]:
        """Empty for a group that is not declared, as when the rows of two files were joined by hand."""
        declared = [each for each in self._declared.get(group, []) if each.has(axes)]
        fitting = [each for each in declared if each.allows(axes)]
        if declared and not fitting:
            raise _malformed(where, "its axis values are not of the types in warpwatch_groups")
        question = joined(*dict.fromkeys(each.question for each in fitting), by=" ")
        return question, fitting[0].roles if fitting else Roles()


def selection(context: dict[str, Any]) -> Selection:
    where = "warpwatch_selection"
    data = _field(dict, context, where, "the context")
    flags = _field(dict, data, "axes", where)
    return Selection(
        dict.fromkeys(_list_of(str, data, "cases", where)),
        partial(_is_left_out, frozenset(_list_of(str, data, "left_out", where))),
        {
            tuple(key.split(":")): {_flag_row(row, key, where) for row in _field(list, flags, key, where)}
            for key in flags
        },
    )


def _flag_row(row: object, key: str, where: str) -> tuple[AxisValue, ...]:
    """A flag for several axes, such as `m:n`, has a list for each row."""
    values = row if ":" in key and isinstance(row, list) else [row]
    return tuple(_axis_value(value, key, where) for value in values)


def probes(context: dict[str, Any]) -> tuple[dict[str, float], ...]:
    where = "warpwatch_passes"
    return tuple(
        {name: _time(value, where) for name, value in _field(dict, each, "probes", where).items()}
        for each in _list_of(dict, {where: []} | context, where, "the context")
    )


def _passes(data: dict[str, Any], where: str) -> tuple[tuple[int, float], ...]:
    data = {"passes": [], "pass_ns": []} | data
    indices, times = _list_of(int, data, "passes", where), _field(list, data, "pass_ns", where)
    if len(indices) != len(times):
        raise _malformed(where, '"passes" and "pass_ns" must be equally long')
    return tuple((index, _time(time, where)) for index, time in zip(indices, times, strict=True))


def _math(data: dict[str, Any], where: str) -> Math | None:
    if "math" not in data:
        return None
    math = _field(dict, data, "math", where)
    if (peak := finite_number(math.get("peak_per_second"))) is None or peak < 0:
        raise _malformed(where, '"peak_per_second" must be a finite number from 0')
    bound = _one_of(("math", "memory"), math, "bound", where) if "bound" in math else ""
    return Math(_field(str, math, "type", where), peak, bound)


def _kernel(data: dict[str, Any], where: str) -> Kernel:
    if (occupancy := finite_number(data.get("occupancy"))) is None:
        raise _malformed(where, '"occupancy" must be a finite number')
    launches, registers, shared, local = (
        _field(int, data, key, where) for key in ("launches", "registers", "shared_bytes", "local_bytes")
    )
    grid, block = (tuple(_list_of(int, data, key, where)) for key in ("grid", "block"))
    return Kernel(_field(str, data, "name", where), launches, grid, block, registers, shared, local, occupancy)


def _time(value: object, where: str) -> float:
    if (time := finite_number(value)) is None or time <= 0:
        raise _malformed(where, "a time must be a finite number above 0")
    return time


def _is_left_out(left_out: frozenset[str], case: Case) -> bool:
    """An entry is a whole name, or `group/variant/` for every case of that variant."""
    # Longer prefixes count too, because format 1 gives a variant such as `tile:16` as an axis.
    shortest = len(joined(case.group, case.variant, by="/"))
    prefixes = (case.name[: end + 1] for end in range(shortest, len(case.name)) if case.name[end] == "/")
    return case.name in left_out or not left_out.isdisjoint(prefixes)


def _field(kind: type[_Value], data: dict[str, Any], key: str, where: str) -> _Value:
    if not isinstance(value := data.get(key), kind):
        raise _malformed(where, f'"{key}" must be {_JSON_NAMES[kind]}')
    return value


def _list_of(kind: type[_Value], data: dict[str, Any], key: str, where: str) -> list[_Value]:
    items = _field(list, data, key, where)
    if not all(isinstance(item, kind) for item in items):
        raise _malformed(where, f'each entry of "{key}" must be {_JSON_NAMES[kind]}')
    return items


def _one_of(choices: tuple[str, ...], data: dict[str, Any], key: str, where: str) -> str:
    if data.get(key) not in choices:
        raise _malformed(where, f'"{key}" must be one of {", ".join(choices)}')
    return str(data[key])


def _axis_value(value: object, axis: str, where: str) -> AxisValue:
    if isinstance(value, str) or (isinstance(value, int | float) and finite_number(value) is not None):
        return value
    raise _malformed(where, f"a value of the axis {axis} must be a finite number or a string")


def _malformed(where: str, fault: str) -> InputError:
    return InputError(f"malformed warpwatch data in {where}: {fault}")

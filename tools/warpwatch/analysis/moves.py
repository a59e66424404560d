"""Finds the steps and the drift in one case's series of values. docs/reports.md gives the rules in words.

The series is cut at its steps. Each stretch in which the levels only rise or only fall is a candidate, and is fitted
both by those steps and by a ramp. All of it works on logarithms, so that a change is a factor.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr

from warpwatch.analysis.change import SIGMA_PER_MAD

Floats = NDArray[np.float64]

LEAST_VALUES = 6  # to judge a series at all
LEAST_CHANGE = 0.01
_LASTING = 3  # a level that fewer values hold cannot be told from outliers
_LEAST_SCATTER = 2e-4  # times come in ticks, so they can agree exactly


@dataclass(frozen=True)
class Move:
    """A change in one direction. `start` is the last index on the old level, and `end` the first on the new."""

    start: int
    end: int
    steps: tuple[int, ...]  # the first index after each; none for a drift
    before: float
    after: float
    chance: float  # that noise would give as clear a move somewhere in this stretch
    outline: tuple[tuple[float, float], ...]  # the corners of the fitted line, as (index, value)

    @property
    def ratio(self) -> float:
        return self.after / self.before

    @property
    def size(self) -> float:
        """The same for a doubling and a halving."""
        return abs(math.log(self.ratio))


@dataclass(frozen=True)
class Course:
    """What a series did."""

    moves: list[Move]  # those that noise does not explain, in order
    jump: Move | None  # of the last value or two, too recent to be told from outliers
    doubt: float  # the least chance of any candidate: the lower, the nearer the series came to having a move
    scatter: float | None  # the relative deviation of one value; None if there are too few to judge
    first: float  # the level at which it began
    last: float


class _Fit(NamedTuple):
    values: Floats
    start: int
    end: int
    steps: tuple[int, ...]
    log_choices: float  # of how many such fits it is the best


def find_course(values: Floats, error_rate: float, known_noise: float = 0) -> Course:
    """A series of pure noise gets a move with a chance of about `error_rate`.

    `values` are positive. `known_noise` is a relative deviation that each has, however well they happen to agree.
    """
    raw, count = np.log(values), len(values)
    if count < LEAST_VALUES:
        return Course([], None, math.exp(-abs(raw[-1] - raw[0])), None, float(values[0]), float(values[-1]))
    smooth, is_outlier = _running_median(raw)
    logs = np.where(is_outlier, smooth, raw)
    least_noise = max(_lasting_noise(logs), known_noise, _LEAST_SCATTER)
    noise = max(least_noise, _deviation(np.diff(logs)) / math.sqrt(2))
    edges = [0, *_cuts(logs, -noise * float(ndtri(error_rate / count / 2))), count]
    stretches = [(at[0], _best_fit(logs[at[0] : at[-1]], np.array(at) - at[0])) for at in _one_way(logs, edges)]

    fitted = np.empty(count)
    for offset, fit in stretches:
        fitted[offset : offset + len(fit.values)] = fit.values
    freedom = max(1, count - 1 - sum(len(fit.steps) or 1 for _, fit in stretches) - int(is_outlier.sum()))
    scatter = math.sqrt(_squares(logs - fitted) / freedom)
    noise = max(least_noise, scatter)

    candidates = []
    for offset, fit in stretches:
        strength = math.sqrt(_squares(fit.values - fit.values.mean())) / noise
        by_scatter = 2 * float(stdtr(freedom, -strength)) * math.exp(min(fit.log_choices, 600))
        support = _support(logs[offset : offset + len(fit.values)], fit)
        # Outliers in a row fake a step at either end of the series, or a step and its reverse anywhere.
        places = 2 if len(stretches) == 1 else count
        by_outliers = places * float(is_outlier.mean()) ** support if support >= _LASTING else 1
        candidates.append(_move(fit, offset, max(by_scatter, by_outliers)))
    candidates = [move for move in candidates if move.size >= max(math.log1p(LEAST_CHANGE), scatter)]
    moves = [move for move in candidates if move.chance < error_rate]

    quarter = max(_LASTING, count // 4)
    first = moves[0].before if moves else math.exp(np.median(raw[:quarter]))
    last = moves[-1].after if moves else math.exp(np.median(raw[-quarter:]))
    doubt = min((move.chance for move in candidates), default=math.inf)
    jump = _jump(raw, fitted, noise, freedom, error_rate)
    if jump and moves and moves[-1].end >= count - _LASTING and jump.size < moves[-1].size:
        jump = None  # a drift that is still going on
    return Course(moves, jump, doubt, scatter, first, last)


def _squares(values: Floats) -> float:
    return float(values @ values)


def _deviation(values: Floats) -> float:
    """A standard deviation that a few large values do not raise."""
    return SIGMA_PER_MAD * float(np.median(np.abs(values - np.median(values))))


def _running_median(logs: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Also says which values lie far from it. It lags at the end of a slope, so its own movement is allowed for."""

    def windows(values: Floats, reach: int) -> Floats:
        return sliding_window_view(np.pad(values, reach, mode="reflect"), 2 * reach + 1)

    smooth = np.sort(windows(logs, _LASTING))[:, _LASTING]
    distances = np.abs(logs - smooth)
    usual = np.sort(distances)[-max(_LASTING, len(logs) // 10)]
    return smooth, distances > 3 * max(usual, _LEAST_SCATTER) + np.ptp(windows(smooth, 2 * _LASTING), axis=1)


def _lasting_noise(logs: Floats) -> float:
    """The deviation that one value would need to explain how means of several vary. Slow noise does not average out."""
    length = min(len(logs) // 12, 12)
    if length < 2:
        return 0
    means = np.convolve(logs, np.full(length, 1 / length), "valid")
    return _deviation(means[length:] - means[:-length]) * math.sqrt(length / 2)


@lru_cache(maxsize=64)
def _ramps(count: int, widest: int) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """The starts and ends of ramps of many widths, and the norm of each, centred and with a slope of 1."""
    widths = np.unique(np.geomspace(1, widest, 40).round().astype(np.intp))
    starts = np.concatenate([np.arange(count - width) for width in widths])
    width = np.repeat(widths, count - widths).astype(float)
    above = count - starts - width
    total = width * (width - 1) / 2 + above * width
    squares = width * (width - 1) * (2 * width - 1) / 6 + above * width**2
    return starts, starts + width.astype(np.intp), np.sqrt(squares - total**2 / count)


def _best_ramp(logs: Floats, widest: int) -> tuple[int, int, float]:
    """Its start and end, and the root of the squares that it explains. A ramp is a sum of steps, one at each index."""
    starts, ends, norms = _ramps(len(logs), widest)
    sums = np.concatenate([[0], np.cumsum(np.cumsum(logs - logs.mean()))])
    strengths = np.abs(sums[ends] - sums[starts]) / norms
    best = strengths.argmax()
    return int(starts[best]), int(ends[best]), float(strengths[best])


def _cuts(logs: Floats, least_strength: float) -> list[int]:
    """Binary segmentation: cuts at the clearest step, and then within each part."""
    cuts, parts = [], [(0, len(logs))]
    while parts:
        low, high = parts.pop()
        if high - low > 1:
            _, cut, strength = _best_ramp(logs[low:high], widest=1)
            if strength > least_strength:
                cuts.append(low + cut)
                parts += [(low, low + cut), (low + cut, high)]
    return sorted(cuts)


def _one_way(logs: Floats, edges: list[int]) -> Iterator[list[int]]:
    """The edges of each stretch whose levels only rise or only fall. Neighbours share the level at which they turn."""
    levels = [logs[low:high].mean() for low, high in pairwise(edges)]
    if len(levels) == 1:
        yield edges
    for _, alike in groupby(range(1, len(levels)), key=lambda step: levels[step] > levels[step - 1]):
        steps = list(alike)
        yield edges[steps[0] - 1 : steps[-1] + 2]


def _best_fit(logs: Floats, edges: NDArray[np.intp]) -> _Fit:
    """A straight line, a step, a ramp or the steps at `edges`: each pays for the choices that it had."""
    count = len(logs)

    def ramp(start: int, end: int, choices: float) -> _Fit:
        shape = np.clip(np.arange(count, dtype=float), start, end)
        shape -= shape.mean()
        values = logs.mean() + shape * (shape @ logs) / _squares(shape)
        return _Fit(values, start, end, (end,) if end == start + 1 else (), math.log(choices))

    fits = [
        ramp(0, count - 1, 2),
        ramp(*_best_ramp(logs, 1)[:2], 2 * count),
        ramp(*_best_ramp(logs, count - 1)[:2], count**2 / 2),
    ]
    if len(steps := tuple(map(int, edges[1:-1]))) > 1:
        lengths = np.diff(edges)
        levels = np.repeat(np.add.reduceat(logs, edges[:-1]) / lengths, lengths)
        fits.append(_Fit(levels, steps[0] - 1, steps[-1], steps, 1.5 * len(steps) * math.log(count)))
    least = count * _LEAST_SCATTER**2
    return min(fits, key=lambda fit: count * math.log(_squares(logs - fit.values) + least) / 2 + fit.log_choices)


def _support(logs: Floats, fit: _Fit) -> int:
    """How many values lie on the less usual side of the middle of a move."""
    above = int((logs > (fit.values[0] + fit.values[-1]) / 2).sum())
    return min(above, len(logs) - above, fit.end, len(logs) - 1 - fit.start)


def _move(fit: _Fit, offset: int, chance: float) -> Move:
    values = np.exp(fit.values)
    if fit.steps:
        corners = [(at - 0.5, values[at + side]) for at in fit.steps for side in (-1, 0)]
    else:
        corners = [(at, values[at]) for at in (fit.start, fit.end)]
    corners = [(0, values[0]), *corners, (len(values) - 1, values[-1])]
    outline = tuple((float(offset + at), float(value)) for at, value in corners)
    steps = tuple(offset + at for at in fit.steps)
    return Move(offset + fit.start, offset + fit.end, steps, outline[0][1], outline[-1][1], chance, outline)


def _jump(raw: Floats, fitted: Floats, noise: float, freedom: int, error_rate: float) -> Move | None:
    """The last value or two, if they lie twice as far from the fit as any before them, and beyond the noise."""
    for start in range(len(raw) - _LASTING, len(raw) - 1):
        offsets = raw[start + 1 :] - fitted[start + 1 :]
        distance = float(max(offsets.min(), -offsets.max(), 0))
        chance = 2 * float(stdtr(freedom, -distance / noise))
        if chance < error_rate and distance > max(2 * np.abs(raw - fitted)[: start + 1].max(), LEAST_CHANGE):
            before, after = math.exp(fitted[start]), math.exp(raw[start + 1 :].mean())
            return Move(start, start + 1, (start + 1,), before, after, chance, ())
    return None

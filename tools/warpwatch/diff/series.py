"""One side's times of one case, or of a set of cases, with one time for each process that measured it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from warpwatch.analysis.change import SIGMA_PER_MAD, Sample
from warpwatch.results.model import ONE_PROCESS, Case, Results

_SIGMAS_IN_95_PERCENT = 1.96
_MEDIAN_ERROR_FACTOR = math.sqrt(math.pi / 2)
# From this many files on, the files are the observations, so that what differs between whole runs is measured too.
_ENOUGH_FILES = 3
_USUAL_SAMPLES = 64  # of a short kernel in a pass, for a row that does not say


class Process(NamedTuple):
    file: int  # its index among the side's files
    pass_index: int
    pair: str | None  # shared with the process of the other side that it took turns with


class Series(NamedTuple):
    log_times: dict[Process, float]
    inner_error: float = 0  # the standard error that a process has seen in its own time
    dithered_samples: float = 0  # how many a process's time is the mean of; 0 for a trimmed mean

    @property
    def by_pair(self) -> dict[str, float]:
        return {process.pair: time for process, time in self.log_times.items() if process.pair}

    @property
    def alone(self) -> "Series":
        """The processes that did not take turns."""
        return self._replace(log_times={each: time for each, time in self.log_times.items() if not each.pair})

    def sample(self, drift: float) -> Sample:
        by_file = defaultdict(list)
        for process, time in self.log_times.items():
            by_file[process.file].append(time)
        if len(by_file) >= min(_ENOUGH_FILES, len(self.log_times)):
            return Sample([fmean(times) for times in by_file.values()])
        return Sample(list(self.log_times.values()), drift / len(by_file))


def series_of(cases: dict[int, Case], files: Sequence[Results]) -> Series:
    """`cases` is by index into `files`."""
    log_times = {
        Process(file, index, files[file].context.get("warpwatch_pair")): time
        for file, case in cases.items()
        for index, time in _log_times_by_pass(case).items()
    }
    samples = min(_samples_per_process(case) * files[file].method.takes_mean for file, case in cases.items())
    return Series(log_times, median(map(_inner_error, cases.values())), samples)


def mean_series(members: Sequence[Series]) -> Series:
    """The geometric mean, in the processes that have measured every member."""
    everywhere = (each for each in members[0].log_times if all(each in member.log_times for member in members))
    log_times = {each: fmean(member.log_times[each] for member in members) for each in everywhere}
    return Series(log_times, dithered_samples=min(member.dithered_samples for member in members))


def _samples_per_process(case: Case) -> float:
    return max(case.samples / len(_log_times_by_pass(case)), 1) if case.samples else _USUAL_SAMPLES


def _log_times_by_pass(case: Case) -> dict[int, float]:
    """The passes give the scatter and the rows give the centre, so that a ratio is that of the times that users see."""
    centre = median(map(math.log, case.times_ns))
    if len(case.passes) < 2 or ONE_PROCESS in case.marks:
        return {0: centre}
    logs = {index: math.log(time) for index, time in case.passes}
    offset = centre - fmean(logs.values())
    return {index: log + offset for index, log in logs.items()}


def _inner_error(case: Case) -> float:
    """From the scatter of the repetitions or the stated uncertainty, whichever is more."""
    logs = [math.log(time) for time in case.times_ns]
    centre = median(logs)
    scatter = median(abs(log - centre) for log in logs) * SIGMA_PER_MAD * _MEDIAN_ERROR_FACTOR
    stated = (case.uncertainty_ns or 0) / _SIGMAS_IN_95_PERCENT / math.exp(centre)
    return max(scatter, stated) / math.sqrt(len(logs))

"""Values of a case that change with time or depth: lists of points, logger files and waves."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scratch.data.cases.keys import LENGTH, PLAIN, TIME, Section, Units
from scratch.data.cases.loggers.files import AXES, CLOCK_KEYS, FILE_KEYS, Loggers
from scratch.data.cases.loggers.record import Record
from scratch.numerics.checks import InputError
from scratch.soil.schedules import Table, Varying

MOST_CYCLES = 1000
MOST_POINTS = 100_000
OVER_DEPTH = {"depth": LENGTH, "values": PLAIN, **FILE_KEYS}
OVER_TIME = {"time": TIME, "values": PLAIN, **FILE_KEYS, **CLOCK_KEYS}
WAVE: dict[str, Units] = {"mean": PLAIN, "amplitude": PLAIN, "period": TIME, "peak": TIME}


@dataclass(frozen=True)
class Wave:
    """A cosine of time (s) that is highest at `peak`."""

    mean: float
    amplitude: float
    period: float
    peak: float

    def __call__(self, time: float) -> float:
        return self.mean + self.amplitude * math.cos(2 * math.pi * (time - self.peak) / self.period)


class SeriesReader:
    """Reads the series of one case, and notes the files and the cycles that it meets."""

    def __init__(self, folder: Path, duration: float, start: object) -> None:
        """`start` is the case's key of that name, if it has one."""
        self.duration, self.cycles = duration, 0.0
        self._loggers = Loggers(folder, start)
        self.notes = self._loggers.notes  # on what was converted, bridged or left out
        self._read: dict[tuple[object, ...], Table] = {}

    @property
    def files(self) -> list[Path]:
        return [path for path, *_ in self._loggers.tables]

    def over_time(self, parent: Section, name: str, lowest: float, highest: float) -> Varying:
        """Return a number, a wave, or a table that covers the run. The bounds are SI."""
        if not isinstance(parent[name], dict):
            return parent.number(name, lowest, highest)
        if parent[name].keys() & {"mean", "amplitude"}:
            return self._wave(parent.section(name, WAVE), parent.scale(name), lowest, highest)
        section = parent.section(name, OVER_TIME | {"repeat": PLAIN})
        repeats = section.optional("repeat", bool)
        # A sweep asks for the same series hundreds of times.
        if (key := (parent.key(name), repr(parent[name]), lowest, highest)) not in self._read:
            if "file" in section:
                longest = section.number("bridge_gaps", 0) if "bridge_gaps" in section else 0.0
                end = math.inf if repeats else self.duration
                with self._record(parent, name, section, (lowest, highest), end) as record:
                    table = Table(*record.bridged(longest))
            else:
                table = _listed(parent.scale(name), section, lowest, highest)
            table = self._repeated(section, table) if repeats else table
            self._read[key] = _covering(section, table, self.duration)
        return self._read[key]

    def over_depth(
        self, parent: Section, name: str, height: float, lowest: float, highest: float
    ) -> Varying:
        """Return a number, or a table that covers the column."""
        if not isinstance(parent[name], dict):
            return parent.number(name, lowest, highest)
        section = parent.section(name, OVER_DEPTH)
        if "file" not in section:
            return _covering(section, _listed(parent.scale(name), section, lowest, highest), height)
        with self._record(parent, name, section, (lowest, highest), height) as record:
            return _covering(section, Table(*record.bridged(None)), height)

    def measured(
        self, parent: Section, name: str, section: Section, lowest: float, highest: float
    ) -> Table:
        """Return measurements. They need not cover the run, and a file's other rows are skipped."""
        if "file" not in section:
            return _listed(parent.scale(name), section, lowest, highest)
        with self._record(parent, name, section, (lowest, highest), self.duration) as record:
            readings = Table(*record.measured())
            if name != "temperature":
                record.check_zeroed()
            return readings

    @contextmanager
    def _record(
        self, parent: Section, name: str, section: Section, bounds: tuple[float, float], end: float
    ) -> Iterator[Record]:
        """Yield the rows of a file, and word any fault in them for a case."""
        try:
            yield self._loggers.record(section, name, parent.ending(name), bounds, end)
        except InputError as error:
            # Other commands take these as options; a case holds them as keys.
            problem = re.sub(r"--(encoding|sheet)\b", r"the key \1", str(error))
            problem = problem.removeprefix(f"{section.place}: ").partition(" A study can")[0]
            raise section.refusal(problem) from None

    def _wave(self, section: Section, scale: float, lowest: float, highest: float) -> Wave:
        lowest, highest = lowest / scale, highest / scale
        mean = section.number("mean", lowest, highest)
        amplitude = section.number("amplitude", 0, min(mean - lowest, highest - mean))
        period = section.number("period", self.duration / MOST_CYCLES)
        self.cycles = max(self.cycles, self.duration / period)
        return Wave(scale * mean, scale * amplitude, period, section.number("peak"))

    def _repeated(self, section: Section, cycle: Table) -> Table:
        period = float(cycle.points[-1])
        if cycle.points[0] != 0 or period == 0 or cycle.values[0] != cycle.values[-1]:
            raise section.refusal("to repeat, start at time 0 and end on the first value again.")
        if self.duration > period * min(MOST_CYCLES, MOST_POINTS // len(cycle.points)):
            raise section.refusal(
                f"the repeats pass the limit of {MOST_CYCLES:,} cycles or {MOST_POINTS:,} points. "
                "Shorten the run."
            )
        count = math.ceil(self.duration / period)
        self.cycles = max(self.cycles, count)
        points = np.add.outer(period * np.arange(count), cycle.points[1:])
        with section.placing():
            return Table(
                np.r_[0, points.flat], np.r_[cycle.values[0], np.tile(cycle.values[1:], count)]
            )


def _listed(scale: float, section: Section, lowest: float, highest: float) -> Table:
    """Return the points that are typed in the case. `scale` is the worth of their values' unit."""
    axis = section.one_of(*AXES)
    of_a_file = [key for key in FILE_KEYS | CLOCK_KEYS if key in section]
    if of_a_file := of_a_file + [key for key in (axis, "values") if isinstance(section[key], str)]:
        raise section.refusal(f"{section.key(of_a_file[0])} refers to a file. Add file.")
    points = np.array(section.numbers(axis))
    values = np.array(section.numbers("values", lowest / scale, highest / scale))
    if len(points) != len(values):
        raise section.refusal(
            f"{section.key(axis)} has {len(points)} numbers and values has {len(values)}. "
            "Give one value a point."
        )
    with section.placing():
        Table(points / section.scale(axis), values)  # In the case's own unit, for the message.
        return Table(points, values * scale)


def _covering(section: Section, table: Table, end: float) -> Table:
    if table.points[0] > 0 or table.points[-1] < end * (1 - 1e-9):
        axis = section.one_of(*AXES)
        scale = 3600 if axis == "timestamp" else section.scale(axis)
        unit = "h after start" if axis == "timestamp" else section.ending(axis)[1:]
        first, last = table.points[[0, -1]] / scale
        raise section.refusal(
            f"the points run from {first:g} to {last:g} {unit}, but are needed from 0 to "
            f"{end / scale:g}. Add points to cover that: they are never extrapolated."
        )
    return table

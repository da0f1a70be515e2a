"""Write a command's results without ever losing a user's file or leaving half of one."""

import csv
import json
import math
import os
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from hashlib import sha256
from io import StringIO
from itertools import count
from pathlib import Path

import numpy as np

from scratch.data.files import staging_folder
from scratch.numerics.checks import InputError

PATIENCE = 10.0  # Seconds to wait for another run. Writing takes a fraction of one.


class OutputFolder:
    """A folder that holds the results of one run. Make it early: it refuses before the long work.

    The same command's previous results are moved to `earlier/1`, `earlier/2` and so on, unless
    the new ones are the same. To know its own files, each command records their checksums.
    """

    def __init__(self, path: str | Path, command: str, inputs: Iterable[str | Path] = ()) -> None:
        self.path = Path(path)
        self._record = f".scratch-{command}"
        self._inputs = {Path(name).resolve() for name in inputs}
        try:
            nearest = next(place for place in [self.path, *self.path.parents] if place.exists())
            if not nearest.is_dir():
                raise InputError(f"{nearest} is a file. Give --out a folder.")
            with sole_writer(nearest) if nearest == self.path else staging_folder(nearest):
                names = ["report.html", "results.json", *self._recorded()]
                self._refuse_foreign(names, self._own_files())
        except OSError as error:
            raise self._cannot_write(error) from None

    def write(self, files: Mapping[str, bytes]) -> Path:
        """Put all of a run's `files` in the previous run's place, or none. Return its page."""
        made = [place for place in [self.path, *self.path.parents] if not place.exists()]
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with sole_writer(self.path) as staging:
                self._replace(files, staging)
        except OSError as error:
            raise self._cannot_write(error) from None
        finally:
            remove_if_empty(made)
        return self.path / "report.html"

    def _replace(self, files: Mapping[str, bytes], staging: Path) -> None:
        old = self._own_files()
        self._refuse_foreign(files, old)
        new = {name: sha256(content).hexdigest() for name, content in files.items()}
        record = "".join(f"{checksum} {name}\n" for name, checksum in new.items())
        is_rerun = "results.json" in old and old["results.json"] == new.get("results.json")
        is_rerun &= old.keys() == new.keys()
        places = (self.path / "earlier" / str(number) for number in count(1))
        aside = staging / "same" if is_rerun else next(p for p in places if not p.exists())

        # The record leaves last and arrives first, so even a power cut leaves no unknown file.
        leaving = [*old, self._record] if old else []
        moves = [(self.path / name, self.path / name, aside / name) for name in leaving]
        for name, content in {self._record: record.encode("utf-8"), **files}.items():
            (draft := staging / str(len(moves))).write_bytes(content)
            moves.append((self.path / name, draft, self.path / name))
        move_all_or_none(moves)
        if old and not is_rerun:
            print(f"The earlier results were moved to {aside}.", file=sys.stderr)

    def _cannot_write(self, error: OSError) -> InputError:
        problem = f"Cannot write to {self.path}: {error.strerror}."
        return InputError(f"{problem} Nothing was changed. Give --out another folder.")

    def _recorded(self) -> dict[str, str]:
        """Return the checksum of each file that the previous run wrote."""
        record = self.path / self._record
        text = record.read_text(encoding="utf-8", errors="replace") if record.is_file() else ""
        return {name: checksum for checksum, name in re.findall(r"(\S+) (.+)", text)}

    def _own_files(self) -> dict[str, str]:
        """Return the checksum of each file that we wrote, is unchanged, and is not an input now."""
        own = {}
        for name, checksum in self._recorded().items():
            file = (self.path / name).resolve()
            may_be_ours = file.is_relative_to(self.path.resolve()) and file not in self._inputs
            if may_be_ours and file.is_file() and checksum_of(file) == checksum:
                own[name] = checksum
        return own

    def _refuse_foreign(self, names: Iterable[str], own: Mapping[str, str]) -> None:
        for name in names:
            if (self.path / name).exists() and name not in own:
                raise InputError(
                    f"{self.path / name} is an input, was not written by this command, or has "
                    "been edited. Nothing was written. Move it, or choose another --out folder."
                )


@contextmanager
def sole_writer(folder: Path) -> Iterator[Path]:
    """Yield a folder for unfinished files. It is also a lock: only one run can create it."""
    staging, deadline = folder / ".unfinished", time.monotonic() + PATIENCE
    while True:
        with suppress(FileExistsError):
            staging.mkdir()
            break
        if time.monotonic() > deadline:
            raise InputError(f"Another run is writing to {folder}. If none is, delete {staging}.")
        time.sleep(0.05)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def checksum_of(file: Path) -> str:
    """Opening it to write shows, before the work, whether a spreadsheet has locked the file."""
    try:
        with file.open("r+b" if os.access(file, os.W_OK) else "rb") as opened:
            return sha256(opened.read()).hexdigest()
    except OSError as error:
        raise cannot_replace(file, error) from None


def move_all_or_none(moves: list[tuple[Path, Path, Path]]) -> None:
    """Make each move: (the file as the user knows it, source, target). On any fault, undo them."""
    made = {place for *_, target in moves for place in target.parents if not place.exists()}
    begun = []
    try:
        for file, source, target in moves:
            begun.append((source, target))
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                source.replace(target)
            except OSError as error:
                raise cannot_replace(file, error) from None
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        remove_if_empty(sorted(made, reverse=True))
        raise


def cannot_replace(file: Path, error: OSError) -> InputError:
    return InputError(
        f"Cannot replace {file}: {error.strerror}. If it is open in a spreadsheet, close it and "
        "run again, or choose another --out folder. Nothing was changed."
    )


def wrap(line: str) -> str:
    """Fold a line of a summary for the console. What runs over is indented a little further."""
    indent = "    " if line.startswith(" ") else "  "
    line = line.replace(" %", "\N{NO-BREAK SPACE}%")  # Keep the sign with its number.
    folded = textwrap.fill(line, 100, subsequent_indent=indent, break_on_hyphens=False)
    return folded.replace("\N{NO-BREAK SPACE}", " ")


def json_bytes(results: object) -> bytes:
    """Return dataclasses, arrays and containers as strict JSON; NaN and infinity become null."""
    return json.dumps(plain(results), ensure_ascii=False, indent=1).encode("utf-8")


def plain(value: object) -> object:
    """Return `value` in the types that JSON has."""
    if type(value) is float:  # By far the most common, so it goes first.
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """Return a CSV file that a spreadsheet opens as UTF-8, and in which no text is a formula."""
    text = StringIO()
    csv.writer(text).writerows([inert(plain(cell)) for cell in row] for row in [header, *rows])
    return text.getvalue().encode("utf-8-sig")


def inert(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell

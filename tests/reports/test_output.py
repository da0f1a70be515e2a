import errno
import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from scratch.data.files import write_atomically
from scratch.numerics.checks import InputError
from scratch.reports.output import OutputFolder, csv_bytes, json_bytes


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name[0] != ".")
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


OLD = {"report.html": b"old", "figures/a.png": b"old", "results.json": b"old", "a.csv": b"old"}
NEW = dict.fromkeys([*OLD, "b.csv"], b"new")


def test_a_new_run_moves_the_old_aside_and_leaves_other_files(tmp_path, capsys):
    OutputFolder(tmp_path, "study").write({"report.html": b"1", "figures/a.png": b"1"})
    (tmp_path / "b.csv").write_bytes(b"mine")
    OutputFolder(tmp_path, "study").write({"report.html": b"2"})
    moved = {"earlier/1/report.html": b"1", "earlier/1/figures/a.png": b"1"}
    assert contents(tmp_path) == {"report.html": b"2", "b.csv": b"mine", **moved}
    assert f"moved to {tmp_path / 'earlier' / '1'}." in capsys.readouterr().err
    OutputFolder(tmp_path, "study").write({"report.html": b"3"})
    assert contents(tmp_path).items() > {**moved, "earlier/2/report.html": b"2"}.items()


def test_the_same_results_replace_their_own(tmp_path, capsys):
    for _ in range(2):
        OutputFolder(tmp_path, "study").write(OLD)
    assert contents(tmp_path) == OLD and not capsys.readouterr().err
    assert not (tmp_path / "earlier").exists()


@pytest.mark.parametrize("fault", [PermissionError(13, "In use"), KeyboardInterrupt()])
@pytest.mark.parametrize("name", NEW)
def test_if_one_file_cannot_be_replaced_none_is(tmp_path, monkeypatch, name, fault):
    OutputFolder(tmp_path, "study").write(OLD)
    before, replace = sorted(tmp_path.rglob("*")), Path.replace

    def locked(source, target):
        if tmp_path / name in (source, target):
            raise fault
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises((InputError, KeyboardInterrupt)) as error:
        patch.setattr(Path, "replace", locked)
        OutputFolder(tmp_path, "study").write(NEW)
    assert error.type is KeyboardInterrupt or f"replace {tmp_path / name}:" in str(error.value)
    assert contents(tmp_path) == OLD and sorted(tmp_path.rglob("*")) == before
    OutputFolder(tmp_path, "study").write(NEW)
    assert contents(tmp_path) == NEW | {f"earlier/1/{old}": b"old" for old in OLD}


def test_a_locked_file_is_named_before_the_work(tmp_path, monkeypatch):
    OutputFolder(tmp_path, "study").write(OLD)
    open_file = Path.open

    def read_only(file, mode="r", *more, **options):
        if file.name == "a.csv" and "+" in mode:
            raise PermissionError(13, "In use")
        return open_file(file, mode, *more, **options)

    monkeypatch.setattr(Path, "open", read_only)
    with pytest.raises(InputError, match=r"a\.csv: In use\. If it is open in a spreadsheet"):
        OutputFolder(tmp_path, "study")


def test_a_folder_that_cannot_be_written_is_refused_before_the_work(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(InputError, match=r"Cannot write to .*out: Permission denied"):
        OutputFolder(tmp_path / "out", "study")


def test_files_are_staged_with_the_permissions_of_any_new_folder(tmp_path, monkeypatch):
    (tmp_path / "usual").mkdir()
    modes, replace = set(), Path.replace

    def watched(source, target):
        modes.add(source.parent.stat().st_mode)
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", watched)
    OutputFolder(tmp_path / "out", "study").write(OLD)
    write_atomically(tmp_path / "model.npz", b"")
    assert modes == {(tmp_path / "usual").stat().st_mode}


@pytest.mark.parametrize("reason", ["foreign", "edited", "input"])
def test_a_users_file_is_never_replaced(tmp_path, reason):
    file = tmp_path / "series.csv"
    if reason != "foreign":
        OutputFolder(tmp_path, "study").write(
            {"series.csv": b"mine" if reason == "input" else b"ours"}
        )
    file.write_bytes(b"mine")
    with pytest.raises(InputError, match=r"series\.csv"):
        folder = OutputFolder(tmp_path, "study", inputs=[file] if reason == "input" else [])
        assert reason == "foreign", "a file of the previous run is refused before the work"
        folder.write({"report.html": b"new", "series.csv": b"new"})
    assert contents(tmp_path) == {"series.csv": b"mine"}


def test_one_command_never_replaces_anothers_results(tmp_path):
    OutputFolder(tmp_path, "study").write({"report.html": b"1", "model.npz": b"1"})
    with pytest.raises(InputError, match="not written by this command"):
        OutputFolder(tmp_path, "heave")


def test_refusal_comes_before_the_work(tmp_path):
    (tmp_path / "report.html").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"report\.html"):
        OutputFolder(tmp_path, "study")
    with pytest.raises(InputError, match="is a file"):
        OutputFolder(tmp_path / "report.html" / "inside", "study")


def test_an_interrupted_write_leaves_the_old_run_whole(tmp_path, monkeypatch):
    OutputFolder(tmp_path, "study").write({"a": b"old", "b": b"old"})
    write_bytes = Path.write_bytes

    def interrupt_the_second(file, content):
        if content == b"second":
            raise KeyboardInterrupt
        return write_bytes(file, content)

    monkeypatch.setattr(Path, "write_bytes", interrupt_the_second)
    with pytest.raises(KeyboardInterrupt):
        OutputFolder(tmp_path, "study").write({"a": b"first", "b": b"second"})
    assert contents(tmp_path) == {"a": b"old", "b": b"old"}


def test_runs_that_finish_at_once_each_keep_their_results_whole(tmp_path, monkeypatch):
    replace = Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: time.sleep(0.001) or replace(*paths))
    OutputFolder(tmp_path, "study").write(OLD)
    runs = [dict.fromkeys(OLD, b"%d" % number) for number in range(3)]
    folders = [OutputFolder(tmp_path, "study") for _ in runs]
    with ThreadPoolExecutor(len(runs)) as pool:
        list(pool.map(OutputFolder.write, folders, runs))
    places = [tmp_path, *(tmp_path / "earlier").iterdir()]
    kept = [{name: (place / name).read_bytes() for name in OLD} for place in places]
    assert sorted(kept, key=str) == sorted([OLD, *runs], key=str)


def test_a_lock_that_a_power_cut_left_is_named_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr("scratch.reports.output.PATIENCE", 0)
    (tmp_path / ".unfinished").mkdir()
    with pytest.raises(InputError, match=r"If none is, delete .*\.unfinished"):
        OutputFolder(tmp_path, "study")


@pytest.mark.parametrize("name", ["old", "new/folder"])
def test_a_full_disk_is_named_and_leaves_the_folder_as_it_was(tmp_path, monkeypatch, name):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    OutputFolder(tmp_path / "old", "study").write(OLD)
    before = sorted(tmp_path.rglob("*"))
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(InputError, match="No space left on device"):
        OutputFolder(tmp_path / name, "study").write(NEW)
    assert sorted(tmp_path.rglob("*")) == before and contents(tmp_path / "old") == OLD


def test_json_is_strict():
    @dataclass
    class Result:
        values: np.ndarray
        count: np.int64

    text = json_bytes({"λ": Result(np.array([1.5, np.nan]), np.int64(2))})
    assert json.loads(text) == {"λ": {"values": [1.5, None], "count": 2}}


def test_csv_text_is_never_a_formula_and_numbers_stay_numbers():
    text = csv_bytes(["=1+1", "a,b"], [[np.float64(-1.5), "-x"]]).decode("utf-8-sig")
    assert text.splitlines() == ['\'=1+1,"a,b"', "-1.5,'-x"]

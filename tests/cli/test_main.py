import errno
import os
import subprocess
import sys

import pytest

from scratch.cli.main import COMMANDS, main
from scratch.reports.output import OutputFolder

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

# A stand-in for the heave command, which sends a signal to itself or to its own worker.
SIGNALLED = """
import os, pathlib, signal, sys, time
from scratch.cli import heave
from scratch.cli.main import main
from scratch.numerics import jobs

def run(arguments):
    folder = heave.OutputFolder(arguments.out, "heave")
    with jobs.all_cores():
        {fault}
        folder.write({{"report.html": b"new", "figures/a.png": b"new"}})

def replace(source, target, usual=pathlib.Path.replace):
    if target.name == "a.png":
        signal.raise_signal(signal.SIGTERM)
    usual(source, target)

jobs.usable_cores, heave.run = lambda: 2, run
sys.exit(main(sys.argv[1:]))
"""
BUSY = "[jobs.start(time.sleep, 600) for _ in range(9)]"
FAULTS = {
    "jobs.start(signal.raise_signal, signal.SIGKILL)()": (1, "worker process was killed"),
    f"{BUSY}; time.sleep(0.5); signal.raise_signal(signal.SIGTERM)": (143, "SIGTERM"),
    "pathlib.Path.replace = replace": (143, "SIGTERM"),
}


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("fault", FAULTS, ids=["killed worker", "while working", "while writing"])
def test_a_signal_gets_one_line_and_leaves_the_folder_as_it_was(tmp_path, fault):
    page = OutputFolder(tmp_path, "heave").write({"report.html": b"old"})
    before = sorted(tmp_path.rglob("*"))
    command = [sys.executable, "-c", SIGNALLED.format(fault=fault), "heave", "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    (line,), (status, cause) = done.stderr.splitlines(), FAULTS[fault]
    assert done.returncode == status and cause in line
    assert sorted(tmp_path.rglob("*")) == before and page.read_bytes() == b"old"


@pytest.mark.parametrize(("file", "status"), [(None, 141), ("a?.toml", 1)])
def test_on_windows_a_closed_pipe_is_told_from_a_bad_file_name(monkeypatch, capsys, file, status):
    def run(arguments):
        raise OSError(errno.EINVAL, "Invalid argument", file)

    monkeypatch.setattr("scratch.cli.heave.run", run)
    assert main(["heave"]) == status
    assert capsys.readouterr().err == ("scratch: a?.toml: Invalid argument.\n" if file else "")


@pytest.mark.slow
def test_a_closed_pipe_loses_no_results(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "scratch", "heave", "--out", tmp_path]
    status = subprocess.run(command, stdout=writer, stderr=writer, check=False).returncode
    os.close(writer)
    assert status == 141 and (tmp_path / "report.html").exists()


@pytest.mark.slow
def test_no_command_imports_matplotlib_before_it_draws():
    modules = ", ".join(f"scratch.cli.{name}" for name in COMMANDS)
    program = f"import sys, {modules}; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0

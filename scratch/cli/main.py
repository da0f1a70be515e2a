"""Choose a command, run it, and turn a fault in the input into one clear message."""

import argparse
import errno
import io
import signal
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from importlib import import_module

from scratch import __version__
from scratch.cli import send, show_progress
from scratch.numerics.checks import InputError

COMMANDS = {
    "reproduce": "compute both papers afresh, and give each of their claims a verdict",
    "study": "fit a predictor to a lab table, score it and explain it",
    "predict": "predict from a saved model, with an interval",
    "heave": "simulate a freezing soil column",
}


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    """Return the parser. Only the `chosen` command is imported, which keeps start-up short."""
    parser = argparse.ArgumentParser(
        prog="scratch", description="Frozen-soil strength and frost heave, in pure NumPy."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name == chosen:
            module = import_module(f"scratch.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(words: Sequence[str] | None = None) -> int:
    """Run `scratch` on the command line's `words`, and return its exit status."""
    words = list(sys.argv[1:] if words is None else words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows code page cannot encode every unit sign or column name.
        sys.stdout.reconfigure(errors="backslashreplace")
    usual = signal.signal(signal.SIGTERM, terminate)
    try:
        arguments = build_parser(words[0] if words else None).parse_args(words or ["--help"])
        arguments.words = words
        arguments.run(arguments)
        sys.stdout.flush()
        return 0
    except InputError as error:
        status, cause = 1, str(error)
    except OSError as error:
        # A reader has seen enough, which Windows calls EINVAL. The files were written first.
        if error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename:
            status, cause = 141, ""
        else:
            place = error.filename or "Cannot write the output"
            status, cause = 1, f"{place}: {error.strerror or error}."
    except BrokenExecutor:
        status, cause = 1, "A worker process was killed, perhaps for lack of memory."
    except KeyboardInterrupt:
        status, cause = 130, "Interrupted."
    except Terminated:
        status, cause = 143, "Stopped by SIGTERM."
    finally:
        signal.signal(signal.SIGTERM, usual)
    send(sys.stdout)
    if sys.stderr.isatty():
        show_progress("", 1, 1)  # Wipe the line of progress.
    send(sys.stderr, cause and f"scratch: {cause}\n")
    return status


class Terminated(BaseException):
    """Like KeyboardInterrupt, but for SIGTERM, which would otherwise skip all cleaning up."""


def terminate(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A second one must not cut the cleaning short.
    raise Terminated

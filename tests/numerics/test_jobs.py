import os

import pytest

from scratch.numerics.checks import InputError, check_count
from scratch.numerics.jobs import all_cores, finish, start


def test_jobs_keep_their_order_and_report_progress():
    seen = []
    jobs = [start(pow, 2, power) for power in range(3)]
    assert finish(jobs, "Powers", lambda *step: seen.append(step)) == [1, 2, 4]
    assert seen == [("Powers", done, 3) for done in range(4)]


def test_a_process_that_may_use_one_core_of_many_starts_no_pool(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {5}, raising=False)
    monkeypatch.setattr("scratch.numerics.jobs.ProcessPoolExecutor", None)
    with all_cores():
        assert start(os.getpid)() == os.getpid()


@pytest.mark.slow
def test_workers_give_the_same_results_and_errors_and_leave_nothing_behind(monkeypatch):
    monkeypatch.setattr("scratch.numerics.jobs.usable_cores", lambda: 2)
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    with all_cores():
        assert finish([start(pow, 2, power) for power in range(3)]) == [1, 2, 4]
        assert start(os.getpid)() != os.getpid()
        assert start(os.getenv, "OPENBLAS_NUM_THREADS")() == "1"
        with pytest.raises(InputError, match="cells"):
            start(check_count, "cells", -1)()
    assert start(os.getpid)() == os.getpid() and "OPENBLAS_NUM_THREADS" not in os.environ

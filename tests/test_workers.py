"""How many threads work at once, and how much memory they may take."""

import threading

import joblib
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from retrieval import workers
from retrieval.memory import Budget


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_overlapping_jobs_leave_blas_as_it_was():
    workers._libraries.cache_clear()  # other tests have loaded more libraries since
    with threadpool_limits(2, "blas"):
        before, first, second = blas_threads(), workers.one_thread_each(), workers.one_thread_each()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before != {1}


@pytest.mark.parametrize(("allowed", "expected"), [(1, 1), (3, 3), (64, 8)])
def test_workers_follow_the_cpu_quota_up_to_a_limit(monkeypatch, allowed, expected):
    monkeypatch.setattr(joblib, "cpu_count", lambda: allowed)
    monkeypatch.setattr(workers, "most_workers", 8)
    together = threading.Barrier(expected, timeout=60)

    def job(_):
        together.wait()
        return threading.current_thread().name

    assert len(set(workers.in_parallel(job, range(4 * expected)))) == expected


def test_jobs_never_exceed_the_budget_and_a_larger_one_runs_alone():
    budget, running, seen = Budget(100), [], []

    def job(size):
        with budget.reserved(size):
            running.append(size)
            threading.Event().wait(0.005)
            seen.append(list(running))
            running.remove(size)

    threads = [threading.Thread(target=job, args=[size]) for size in [30, 60, 250, 40, 30] * 4]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(seen) == 20
    assert all(sum(sizes) <= 100 or sizes == [250] for sizes in seen)


def test_jobs_that_fit_run_together_and_a_failure_returns_its_share():
    budget = Budget(100)
    with pytest.raises(KeyError), budget.reserved(100):
        raise KeyError
    with budget.reserved(50), budget.reserved(50):
        assert budget._used == 100

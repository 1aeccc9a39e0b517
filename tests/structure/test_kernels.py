import errno
import sys
from typing import NamedTuple

import pytest

from archline.structure import kernels
from archline.structure.kernels import Floats, Ints, compiling, floats, ints, run

needs_numba = pytest.mark.skipif(not kernels.can_compile(), reason="numba has no wheel for this platform")


class Series(NamedTuple):
    counts: Ints
    scale: float


def scaled(series, position):
    return series.counts[position] * series.scale


def running_sums(series: Series, sums: Floats) -> float:
    total = 0.0
    for position in range(len(sums)):
        total += scaled(series, position)
        sums[position] = total
    return total


def job(steps=1):
    sums = floats(3)
    return run(running_sums, Series(ints([1, 2, 3]), 0.5), sums, steps=steps), list(sums)


ANSWER = 3.0, [0.5, 1.5, 3.0]
LARGE = kernels.STEPS_WORTH_COMPILING


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(kernels, "_loaded", {})
    monkeypatch.setattr(kernels, "_steps_asked", kernels.Counter())
    return tmp_path / "archline"


def reloaded():
    """Run as a new process would, and say whether the cache served."""
    kernels._loaded.clear()
    assert job(LARGE) == ANSWER
    (compiled,) = kernels._loaded.values()
    return bool(compiled.stats.cache_hits)


def test_a_small_job_compiles_nothing(cache):
    assert job() == ANSWER
    assert not cache.exists()


@needs_numba
def test_small_jobs_add_up(cache):
    assert job(LARGE // 2) == ANSWER
    assert not cache.exists()
    assert job(LARGE // 2) == ANSWER
    assert list(cache.rglob("*.nbc"))


@needs_numba
def test_announced_jobs_are_compiled_from_the_first(cache):
    kernels.expect(running_sums, LARGE // 2)
    assert job() == ANSWER
    assert not cache.exists()
    kernels.expect(running_sums, LARGE)
    assert job() == ANSWER
    assert list(cache.rglob("*.nbc"))


@needs_numba
def test_a_warmed_kernel_serves_small_jobs(monkeypatch):
    with compiling():
        job()
    monkeypatch.delattr(kernels, "_run_plain")
    assert job() == ANSWER


@needs_numba
@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: data[:900] + bytes(99) + data[999:]])
def test_a_damaged_cache_is_rebuilt(cache, damage):
    assert not reloaded()
    assert reloaded()
    for file in cache.rglob("*.nbc"):
        file.write_bytes(damage(file.read_bytes()))
    assert not reloaded()
    assert reloaded()


@needs_numba
def test_an_unusable_cache_folder_is_done_without(cache):
    cache.write_text("a file in the way")
    assert not reloaded()


@needs_numba
def test_a_full_disk_is_survived(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.replace", refuse)
    assert not reloaded()


def test_a_large_job_runs_without_numba(monkeypatch, cache):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.setattr(kernels, "can_compile", kernels.can_compile.__wrapped__)
    assert job(LARGE) == ANSWER
    assert not cache.exists()

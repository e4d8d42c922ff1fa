import numba.core.caching

from corymb.clustering.kernels import kernel


def double(number):
    return 2 * number


def test_a_kernel_runs_with_nowhere_to_cache(monkeypatch):
    def refuse(*_):
        raise PermissionError("read-only")

    monkeypatch.setattr(numba.core.caching.tempfile, "TemporaryFile", lambda **_: refuse())
    compiled = kernel(double)
    assert compiled(21) == 42
    assert compiled.stats.cache_path is None

"""Seconds for each linear-memory linkage, on text, on dense rows and on awkward shapes.

uv run --group bench python benchmarks/linkage.py --data DATA
"""

import os
import subprocess
import sys
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

import corymb
import topics
from common import parser, read
from corymb.clustering.linkage import warm
from speed import timed


def shapes(titles: Any) -> dict[str, Any]:
    count = titles.shape[0]
    own = sp.eye_array(count, format="csr")
    return {
        "titles": titles,
        "dense, 256 columns": TruncatedSVD(256, n_iter=1, random_state=0).fit_transform(titles),
        "all copies": titles[np.zeros(count, int)],
        "no shared term": own,
        "one term in all": sp.hstack([own, np.random.default_rng(0).random((count, 1))]),
        "a chain": own + sp.diags_array(np.linspace(0.2, 1, count - 1), offsets=1),
    }


def first_calls() -> list[float]:
    """A new process's wait for the kernels: with an empty cache, then with a filled one."""
    code = (
        "import time; from corymb.clustering.linkage import warm; "
        "start = time.perf_counter(); warm(); print(time.perf_counter() - start)"
    )
    with TemporaryDirectory() as folder:
        environment = os.environ | {"NUMBA_CACHE_DIR": folder}
        command = [sys.executable, "-c", code]
        return [float(subprocess.check_output(command, env=environment)) for _ in range(2)]


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    print("compiling {:.2f}, loading {:.2f}".format(*first_calls()))
    warm()
    matrix = topics.tfidf(read(data / "topics/stackoverflow.jsonl.gz")).astype(float)
    for name, rows in shapes(matrix[matrix.getnnz(1) > 0]).items():
        for method in ("average", "group-average", "centroid", "single"):
            seconds, _ = timed(partial(corymb.linkage, normalize(rows), method))
            print(f"{name:20} {method:15} {seconds:.2f}", flush=True)

"""The k-means family beside scikit-learn's, on one TF-IDF matrix: reading text is not timed.

uv run python benchmarks/methods.py --data DATA
uv run python benchmarks/methods.py --data DATA --files 'scale/*' bisecting sklearn-bisecting
"""

import time
from functools import partial

import numpy as np
from sklearn import cluster
from sklearn.metrics import normalized_mutual_info_score

from common import parser, read, unlabelled
from corymb import estimators

SYSTEMS = {
    "bisecting": estimators.BisectingKMeans,
    "kmeans": partial(estimators.KMeans, tol=None),
    "medoids": estimators.KMedoids,
    "mixture": estimators.Mixture,
    "kmeans-without-k": lambda _: estimators.KMeans(tol=None),
    "sklearn-bisecting": partial(
        cluster.BisectingKMeans, bisecting_strategy="largest_cluster", random_state=0
    ),
    "sklearn-kmeans": partial(cluster.KMeans, n_init=3, random_state=0),
}

if __name__ == "__main__":
    line = parser(__doc__)
    line.add_argument("systems", nargs="*", default=list(SYSTEMS))
    line.add_argument("--files", default="topics/*")
    arguments = line.parse_intermixed_args()
    figures: dict[str, list[tuple[float, float]]] = {name: [] for name in arguments.systems}
    for path in sorted(arguments.data.glob(f"{arguments.files}.jsonl.gz")):
        records = read(path)
        gold = [record["label"] for record in records]
        rows = estimators.Vectorizer().fit_transform(unlabelled(records))
        for name, found in figures.items():
            start = time.perf_counter()
            labels = SYSTEMS[name](len(set(gold))).fit_predict(rows)
            seconds = time.perf_counter() - start
            found.append((normalized_mutual_info_score(gold, labels), seconds))
            print(
                f"{name:18} {path.name.split('.')[0]:14} k {labels.max() + 1:<4} "
                f"nmi {found[-1][0]:.3f}  seconds {seconds:.2f}",
                flush=True,
            )
    for name, found in figures.items():
        nmis, times = np.transpose(found)
        print(f"{name:18} mean nmi {nmis.mean():.3f}  total seconds {times.sum():.2f}")

"""Loads and compiles ahead of time what the first requests of a service would wait for."""

from itertools import combinations

from corymb.clustering import linkage
from corymb.tasks.cluster import cluster
from corymb.text.detection import language_model

_WORDS = "river stone cloud garden market engine winter castle music bridge forest letter".split()


def warm() -> None:
    texts = [" and the ".join(words) for words in combinations(_WORDS, 5)]
    cluster(texts[:100], query="river")
    cluster(texts)
    cluster(["東京の地震"])
    linkage.warm()
    language_model()

"""Answers a request with corymb's clusters."""

from dataclasses import dataclass
from typing import Any

from corymb.labels.candidates import Phrase
from corymb.options.cluster import ClusterOptions
from corymb.results import Cluster
from corymb.tasks.cluster import cluster_with
from corymb.text.languages import FUNCTION_WORDS
from corymb.text.tokens import tokenize
from corymb.text.words import bare
from corymb_service.carrot2.filters import Budget, Filter
from corymb_service.carrot2.requests import Request

# Carrot2's defaults, which its clients may rely on.
MAX_CLUSTERS, CLUSTER_COUNT, LABEL_COUNT, MIN_CLUSTER_SIZE = 15, 25, 3, 2


def clusters_for(request: Request) -> list[dict[str, Any]]:
    parameters, budget = request.parameters, Budget()
    dictionaries = parameters.get("dictionaries", {})
    labels = _Labels(Filter(dictionaries.get("labelFilters", ()), budget), request.language)
    options = {
        "query": parameters.get("queryHint"),
        "language": request.language,
        "stop_words": _words(request, Filter(dictionaries.get("wordFilters", ()), budget)),
    }
    bisecting = request.algorithm == "Bisecting K-Means"
    clusters = (_bisected if bisecting else _searched)(request, options, labels)
    if (weight := parameters.get("scoreWeight")) is not None:
        clusters.sort(key=lambda one: -(one.size ** (1 - weight)) * max(one.score, 0) ** weight)
    count = parameters.get("labelCount", LABEL_COUNT) if bisecting else 1
    return [
        {"labels": labels.of(one)[:count], "documents": one.documents, "clusters": []}
        | {"score": one.score}
        for one in clusters
    ]


@dataclass
class _Labels:
    unwanted: Filter
    language: str

    def cased(self, label: str) -> str:
        """Carrot2 gives a capital to each word but the small ones, and filters expect that."""
        small = FUNCTION_WORDS.get(self.language, ())
        return " ".join(
            word[0].title() + word[1:] if word.islower() and not (at and word in small) else word
            for at, word in enumerate(label.split())
        )

    def refuses(self, phrase: Phrase) -> bool:
        return self.unwanted.rejects(self.cased(phrase.text))

    def of(self, cluster: Cluster) -> list[str]:
        others = map(self.cased, cluster.other_terms)
        return [self.cased(cluster.label), *(t for t in others if not self.unwanted.rejects(t))]


def _words(request: Request, unwanted: Filter) -> list[str]:
    """The words of the request that its filters reject."""
    if not unwanted:
        return []
    tokens = tokenize(request.documents, request.language)
    spellings = tokens.lexicon.spellings
    words = {bare(spellings[number]).lower() for number in set(tokens.words.tolist()) if number}
    return sorted(filter(unwanted.rejects, words))


def _run(request: Request, options: dict[str, Any], labels: _Labels) -> list[Cluster]:
    rules = [labels.refuses] if labels.unwanted else []
    found = cluster_with(request.documents, ClusterOptions.parse(options), rules).clusters
    assigner = request.parameters.get("preprocessing", {}).get("documentAssigner", {})
    return [one for one in found if one.size >= assigner.get("minClusterSize", MIN_CLUSTER_SIZE)]


def _searched(request: Request, options: dict[str, Any], labels: _Labels) -> list[Cluster]:
    clusters = _run(request, options, labels)
    if request.algorithm == "STC":
        return clusters[: request.parameters.get("maxClusters", MAX_CLUSTERS)]
    # A hint: fewer than we find makes coarser groups, but more is no reason to split a topic.
    desired = request.parameters.get("desiredClusterCount", len(clusters))
    return _run(request, options | {"k": desired}, labels) if desired < len(clusters) else clusters


def _bisected(request: Request, options: dict[str, Any], labels: _Labels) -> list[Cluster]:
    parameters = request.parameters
    options = options | {"method": "bisecting", "ways": parameters.get("partitionCount")}
    if "maxIterations" in parameters:
        options["iterations"] = min(parameters["maxIterations"], 1000)
    if "clusterCount" not in parameters:
        clusters = _run(request, options, labels)
        if len(clusters) <= CLUSTER_COUNT:
            return clusters
    most = max(1, len(request.documents) // MIN_CLUSTER_SIZE)
    k = min(parameters.get("clusterCount", CLUSTER_COUNT), most)
    return _run(request, options | {"k": k}, labels)

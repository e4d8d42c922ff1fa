"""A collection's saved topics."""

from typing import Any

from corymb.options.cluster import ClusterOptions, FieldOptions
from corymb_service.api import Call, question, route
from corymb_service.api.schemas import RESULT
from corymb_service.lookups import topics

NEW = {"documents": [{"id": "t7", "text": "I was charged twice on my invoice"}]}


@route(
    "POST",
    "/v1/collections/<name>/clusters",
    options=ClusterOptions,
    example={"k": 20},
    returns=RESULT,
    heavy=True,
)
def cluster_collection(call: Call, name: str) -> Any:
    """Cluster the stored documents, and save the clusters as the collection's topics."""
    options = call.body_options(ClusterOptions)
    return topics.cluster(call.store, name, options).to_dict()


@route("GET", "/v1/collections/<name>/clusters", returns=RESULT, heavy=True)
def collection_clusters(call: Call, name: str) -> Any:
    """Get the saved topics. Documents that were stored since then are assigned to them."""
    key = topics.saved_key(call.store, name)
    return call.cached(lambda: topics.current(call.store, name).to_dict(), *key)


@question(
    "/v1/collections/<name>/clusters/assign",
    options=FieldOptions,
    example=NEW,
    returns=RESULT,
    heavy=True,
)
def assign_to_clusters(call: Call, name: str) -> Any:
    """Put documents in the saved topics, without storing them or clustering again."""

    def compute() -> Any:
        documents, options = call.documents(FieldOptions)
        return topics.assign(call.store, name, documents, options).to_dict()

    return call.cached(compute, *topics.saved_key(call.store, name))

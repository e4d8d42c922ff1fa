"""The main job: documents in, labelled groups out."""

from typing import Any

from corymb.options.cluster import ClusterOptions
from corymb.tasks.cluster import cluster_with
from corymb.tasks.warm import warm
from corymb_service.api import Call, route
from corymb_service.api.schemas import DOCUMENTS, EXAMPLE, RESULT
from corymb_service.runtime import Runtime, startup, warmup


@route(
    "POST",
    "/v1/cluster",
    access="read",
    options=ClusterOptions,
    body=DOCUMENTS,
    example=EXAMPLE,
    returns=RESULT,
)
def cluster(call: Call) -> Any:
    """Group documents by topic, and name the groups.

    The body may also be a search engine's raw response, with the options in the query string.
    """
    return call.cached(lambda: cluster_with(*call.documents(ClusterOptions)).to_dict())


@warmup
def library(runtime: Runtime) -> None:
    warm()


@startup
def encoder(runtime: Runtime) -> None:
    if model := runtime.settings.encoder:
        from corymb.vectors.encoder import load

        load(model)

"""The main job: documents in, labelled groups out."""

from typing import Any

from corymb.options.cluster import ClusterOptions
from corymb.tasks.cluster import cluster_with
from corymb_service.api import Call, question
from corymb_service.api.schemas import RESULT


@question("/v1/cluster", options=ClusterOptions, returns=RESULT, cached=True)
def cluster(call: Call) -> Any:
    """Group documents by topic, and name the groups.

    The body may also be a search engine's raw response, with the options in the query string.
    """
    return cluster_with(*call.documents(ClusterOptions)).to_dict()

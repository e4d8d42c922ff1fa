"""Jobs: clustering that takes too long for a request."""

from typing import Any

from flask import Response

from corymb.options.cluster import ClusterOptions
from corymb.writers.formats import as_json
from corymb_service.api import Call, route
from corymb_service.api.schemas import (
    COUNT,
    DOCUMENTS,
    EXAMPLE,
    RESULT,
    TEXT,
    array,
    nullable,
    record,
)
from corymb_service.jobs.job import Job, list_jobs
from corymb_service.jobs.queue import STATUSES

JOB = record(
    id=TEXT,
    status={"enum": list(STATUSES)},
    collection=nullable(TEXT),
    progress=nullable(record(stage=TEXT, done=COUNT, total=COUNT)),
    attempts=COUNT,
    error=nullable(TEXT),
    created=TEXT,
    started=nullable(TEXT),
    finished=nullable(TEXT),
)


@route(
    "POST",
    "/v1/jobs",
    status=202,
    options=ClusterOptions,
    body=DOCUMENTS,
    example=EXAMPLE,
    returns=JOB,
)
def submit(call: Call) -> Response:
    """Cluster documents as a job. The body is that of `POST /v1/cluster`."""
    documents, options = call.documents(ClusterOptions)
    return _accepted(Job.submit(documents, call.store, **dict(options)))


@route(
    "POST",
    "/v1/collections/<name>/jobs",
    status=202,
    options=ClusterOptions,
    example={"k": 20},
    returns=JOB,
)
def submit_collection(call: Call, name: str) -> Response:
    """Cluster a collection as a job, and save the clusters as its topics."""
    options = call.body_options(ClusterOptions)
    return _accepted(Job.submit(call.collection(name), **dict(options)))


# An id is all that a read-only key needs to see a job, so such a key may not list them.
@route("GET", "/v1/jobs", access="write", returns=record(jobs=array(JOB)))
def jobs(call: Call) -> Any:
    """List the jobs, newest first."""
    return {"jobs": list_jobs(call.store)}


@route("GET", "/v1/jobs/<id>", returns=JOB)
def job(call: Call, id: str) -> Any:
    """See a job's status and progress."""
    return Job(id, call.store).info()


@route("GET", "/v1/jobs/<id>/result", returns=RESULT)
def result(call: Call, id: str) -> Response:
    """Get the result of a job that is done. For any other job the answer is 409."""
    return Response(Job(id, call.store).result_json(), content_type="application/json")


@route("POST", "/v1/jobs/<id>/cancel", returns=JOB)
def cancel(call: Call, id: str) -> Any:
    """End a job that is queued or running."""
    return Job(id, call.store).cancel()


@route("DELETE", "/v1/jobs/<id>", status=204)
def delete(call: Call, id: str) -> None:
    """Forget a job and its result, and end it if it runs."""
    Job(id, call.store).delete()


def _accepted(job: Job) -> Response:
    headers = {"Location": f"/v1/jobs/{job.id}"}
    return Response(as_json(job.info()), 202, headers, content_type="application/json")

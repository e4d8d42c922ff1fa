"""Leases and limits, on both databases."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from corymb_service import (
    Collection,
    ConflictError,
    Job,
    NotFoundError,
    UnavailableError,
    list_jobs,
)
from corymb_service.jobs import queue
from corymb_service.store.schema import job_parts as parts

PROGRESS = {"stage": "Reading", "done": 1, "total": 2}


def submit(store):
    return Job.submit(["one text"], store)


def stored_kinds(store):
    with store.transaction() as connection:
        return set(connection.scalars(sa.select(parts.c.kind)))


def claim_after_expiry(store):
    return queue.claim(store, 1) or queue.claim(store, 1)


def test_racing_claims_take_each_job_once_and_no_more_than_the_slots(store):
    ids = [submit(store).id for _ in range(6)]
    with ThreadPoolExecutor(8) as threads:
        leases = list(filter(None, threads.map(lambda _: queue.claim(store, 3), range(60))))
    assert sorted(lease.job_id for lease in leases) == sorted(ids[:3])
    queue.finish(store, leases[0], [b"{}"])
    assert queue.claim(store, 0) is None
    assert queue.claim(store, 3).job_id == ids[3]


def test_a_lease_that_ran_out_passes_on_and_its_holder_can_change_nothing(store):
    job = submit(store)
    stale = queue.claim(store, 1)
    assert queue.renew(store, stale, 60, PROGRESS)
    assert claim_after_expiry(store) is None
    assert job.info()["progress"] == PROGRESS

    queue.renew(store, stale, -1, PROGRESS)
    fresh = claim_after_expiry(store)
    assert not queue.renew(store, stale, 60, PROGRESS)
    queue.finish(store, stale, [b"stale"])
    queue.fail(store, stale, "stale")
    queue.retry(store, stale)
    queue.give_back(store, stale)
    assert (job.info()["status"], job.info()["attempts"]) == ("running", 2)
    queue.finish(store, fresh, [b"in ", b"parts"])
    assert (job.result_json(), job.info()["error"]) == (b"in parts", None)
    assert stored_kinds(store) == {"result"}


def test_attempts_are_bounded_and_a_shutdown_is_not_one(store):
    job = submit(store)
    for _ in range(5):
        queue.give_back(store, queue.claim(store, 1))
    for _ in range(3):
        queue.renew(store, claim_after_expiry(store), -1, PROGRESS)
    assert claim_after_expiry(store) is None
    with pytest.raises(ConflictError, match=r"'failed'.* tried 3 times"):
        job.result()
    assert stored_kinds(store) == set()


def test_a_pause_holds_a_job_back_but_not_the_next(store):
    first, second = submit(store), submit(store)
    queue.retry(store, queue.claim(store, 1), "Dask is down.", pause=60)
    assert queue.claim(store, 1).job_id == second.id
    assert (first.info()["status"], first.info()["error"]) == ("queued", "Dask is down.")


def test_cancelling_ends_the_lease_and_leaves_a_finished_job_alone(store):
    running, done = submit(store), submit(store)
    lease = queue.claim(store, 1)
    assert running.cancel()["status"] == running.cancel()["status"] == "cancelled"
    assert not queue.renew(store, lease, 60, PROGRESS)
    queue.finish(store, queue.claim(store, 1), [b"kept"])
    with pytest.raises(ConflictError, match="'done'"):
        done.cancel()
    assert done.result_json() == b"kept"


def test_jobs_do_not_pile_up(store, monkeypatch):
    monkeypatch.setattr(queue, "MOST_UNFINISHED", 4)
    monkeypatch.setattr(queue, "MOST_FINISHED", 2)
    ids = [submit(store).id for _ in range(4)]
    with pytest.raises(UnavailableError, match="4 jobs are unfinished"):
        submit(store)
    for _ in range(3):
        queue.finish(store, queue.claim(store, 1), [b"{}"])
    queue.forget_old(store, 60)
    assert [job["id"] for job in list_jobs(store)] == ids[:0:-1]
    time.sleep(0.01)
    queue.forget_old(store, 0.005)
    assert [job["id"] for job in list_jobs(store)] == ids[3:]
    assert "result" not in stored_kinds(store)


def test_dropping_a_collection_deletes_its_jobs(store):
    (news := Collection("news", store)).add(["one text"])
    job = Job.submit(news)
    assert job.info()["collection"] == "news"
    news.drop()
    with pytest.raises(NotFoundError):
        job.info()

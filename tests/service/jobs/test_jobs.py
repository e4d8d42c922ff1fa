"""Jobs through Python, the command and HTTP, in real processes."""

import json
import os
import signal
import subprocess
from unittest.mock import Mock

import pytest

import corymb
from common import call
from corymb_service import Collection, ConflictError, Job, UnavailableError
from corymb_service.jobs import process, queue
from corymb_service.jobs.runner import Runner
from corymb_service.jobs.work import work
from corymb_service.settings import Settings
from corymb_service.store.collections import open_store
from servers import COMMAND, children

EXAMPLE = corymb.example()


def run_next(**settings):
    """Starts the next job; gives the runner and the job's process id."""
    loaded = Settings.load(**settings)
    runner = Runner(open_store(loaded), loaded)
    runner.step()
    (started,) = runner._processes.values()
    return runner, started.pid


@pytest.fixture
def stuck():
    """Settings under which a job never ends: its Dask cluster has no worker."""
    pytest.importorskip("distributed", reason="the dask extra is not installed")
    from dask_servers import Scheduler

    with Scheduler() as scheduler:
        yield {"dask_address": scheduler.url}


def test_python_gets_what_a_call_gives_with_no_service(database):
    odd = [*EXAMPLE, {"id": 2**70, "text": "jaguar cars \0"}, {"id": "\ud83d", "text": "big cat"}]
    job = Job.submit(odd, query="jaguar", k=4)
    with pytest.raises(TimeoutError, match="queued"):
        job.wait(timeout=0)
    assert job.result(timeout=120) == corymb.cluster(odd, query="jaguar", k=4)


def test_bad_input_fails_the_job_at_its_first_attempt():
    job = Job.submit([{"text": "a cat", "vector": [0, 0]}], embeddings="vector")
    run_next()
    with pytest.raises(ConflictError, match="all zeros"):
        job.result(timeout=120)
    assert job.info()["attempts"] == 1


def test_a_result_waits_out_a_short_outage_of_the_store(monkeypatch):
    job = Job.submit(["a cat"])
    lease = queue.claim(job.store, 1)
    attempt = process.Attempt(str(job.store.engine.url), lease, 30, None, "unused")
    outcomes = [queue.finish, Mock(side_effect=UnavailableError)]
    monkeypatch.setattr(queue, "finish", lambda *given: outcomes.pop()(*given))
    monkeypatch.setattr(process, "BEAT_SECONDS", 0)
    attempt._finish([b"kept"])
    assert job.result_json() == b"kept"


def test_a_killed_process_is_replaced_at_once():
    job = Job.submit(EXAMPLE)
    runner, pid = run_next()
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    runner.step()
    assert job.info()["attempts"] == 2
    assert job.result(timeout=120) == corymb.cluster(EXAMPLE)


def test_a_frozen_process_loses_its_job_and_dies_on_waking(until):
    job = Job.submit(EXAMPLE)
    runner, pid = run_next(job_lease_seconds=2)
    store = job.store
    until(lambda: job.info()["progress"])
    with store.transaction(write=True):  # so that it is not frozen with the file's lock
        os.kill(pid, signal.SIGSTOP)
    assert job.result(timeout=120) == corymb.cluster(EXAMPLE)
    assert job.info()["attempts"] == 2
    os.kill(pid, signal.SIGCONT)
    assert os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT).si_status == signal.SIGALRM
    runner.step()
    assert job.info()["status"] == "done"


def test_cancelling_ends_the_process_and_its_files(stuck, until, data_dir):
    job = Job.submit(EXAMPLE)
    _runner, pid = run_next(**stuck)
    until(lambda: (job.info()["progress"] or {}).get("stage") == "Reading")
    assert list(data_dir.glob("jobs/*/*"))
    job.cancel()
    until(lambda: os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT | os.WNOHANG))
    assert not list(data_dir.glob("jobs/*"))


def test_a_job_that_is_cancelled_as_it_starts_is_no_fault(tmp_path):
    job = Job.submit(EXAMPLE)
    queue.claim(job.store, 1)
    job.cancel()
    with pytest.raises(ConflictError, match="cancelled"):
        work(job.store, job.id, None, tmp_path)


def test_a_stopped_runner_gives_its_job_back():
    job = Job.submit(EXAMPLE)
    runner, pid = run_next()
    runner.stop()
    assert (job.info()["status"], job.info()["attempts"]) == ("queued", 0)
    assert pid not in children(os.getpid())


def test_a_job_outlives_a_killed_server(serve, until, data_dir):
    server = serve(job_lease_seconds=3, workers=2, data_dir=data_dir)
    call(f"{server.url}/v1/collections/web/documents", list(EXAMPLE))
    job_id = call(f"{server.url}/v1/collections/web/jobs", {"k": 4})["id"]
    url = f"{server.url}/v1/jobs/{job_id}"
    until(lambda: call(url)["progress"])
    server.kill()
    server.start()
    until(lambda: call(url)["finished"])
    assert (call(url)["status"], call(url)["attempts"]) == ("done", 2)
    expected = corymb.cluster(list(Collection("web")), k=4).to_dict()["clusters"]
    assert call(f"{url}/result")["clusters"] == expected
    assert call(f"{server.url}/v1/collections/web/clusters")["clusters"] == expected
    assert job_id[:8] in server.log
    assert job_id not in server.log


def test_http_accepts_describes_cancels_and_deletes(client):
    accepted = client.post("/v1/jobs", json={"documents": list(EXAMPLE), "k": 3})
    assert (accepted.status_code, accepted.json["status"]) == (202, "queued")
    url = accepted.headers["Location"]
    assert client.get(url).json == accepted.json
    assert client.get("/v1/jobs").json == {"jobs": [accepted.json]}
    assert client.get(f"{url}/result").status_code == 409
    assert client.post(f"{url}/cancel").json["status"] == "cancelled"
    assert client.delete(url).status_code == 204
    assert client.get(url).status_code == 404


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/v1/jobs", {"documents": ["a"], "k": 0}, 400),
        ("/v1/jobs", {"documents": ["a"], "language": "xx"}, 400),
        ("/v1/jobs", {"documents": [{"id": 1, "text": "a"}] * 2}, 400),
        ("/v1/jobs", {"documents": "shards/"}, 400),
        ("/v1/jobs", {"documents": ["a"], "database": "other.db"}, 400),
        ("/v1/jobs", {"documents": ["a"], "vectors": "encoder", "encoder": "model/"}, 400),
        ("/v1/collections/none/jobs", {}, 404),
        ("/v1/jobs/%00/cancel", {}, 404),
    ],
)
def test_http_refuses_at_once(client, path, body, status):
    assert client.post(path, json=body).status_code == status
    assert client.get("/v1/jobs").json == {"jobs": []}


def test_a_read_only_key_sees_only_a_job_whose_id_it_is_given(make_client):
    client = make_client(api_keys=["full"], read_only_keys=["page"])
    full, page = ({"Authorization": f"Bearer {key}"} for key in ("full", "page"))
    url = client.post("/v1/jobs", json=["a cat"], headers=full).headers["Location"]
    assert client.get(url, headers=page).status_code == 200
    assert client.get(f"/v1/jobs/{'0' * 32}", headers=page).status_code == 404
    refused = [
        ("GET", "/v1/jobs"),
        ("POST", "/v1/jobs"),
        ("POST", f"{url}/cancel"),
        ("DELETE", url),
    ]
    for method, path in refused:
        assert client.open(path, method=method, json=["a"], headers=page).status_code == 403


def test_the_command(run, until):
    job_id = run("jobs", "submit", "-", input=json.dumps(list(EXAMPLE))).stdout.strip()
    assert "queued" in run("jobs", "list").stdout
    with subprocess.Popen([COMMAND, "jobs", "work"]) as worker:
        try:
            until(lambda: "done" in run("jobs", "info", job_id).stdout)
        finally:
            worker.terminate()
    assert worker.returncode == 0
    found = json.loads(run("jobs", "result", job_id, "--format", "json").stdout)
    assert found["clusters"] == corymb.cluster(list(EXAMPLE)).to_dict()["clusters"]
    assert f"{len(EXAMPLE)} documents" in run("jobs", "result", job_id).stdout
    assert "ended already" in run("jobs", "cancel", job_id).stderr
    assert run("jobs", "delete", job_id).exit_code == 0
    assert "no job with this id" in run("jobs", "result", job_id).stderr

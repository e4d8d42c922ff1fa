"""`corymb serve`, as real processes."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from corymb_service.api.schemas import EXAMPLE
from servers import Corymb, children, free_port

LIGHT = json.dumps(EXAMPLE).encode()


def heavy(salt):
    texts = [
        f"{salt} kind{n % 50} sort{n % 50} item{n} among many other words" for n in range(6000)
    ]
    return json.dumps({"documents": texts, "k": 50, "vectors": "tfidf"}).encode()


def send(server, body=None, path="/v1/cluster", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    try:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response
    finally:
        connection.close()


def eventually(condition):
    assert any(condition() or time.sleep(0.05) for _ in range(1200))


def begin(server, head):
    connection = socket.create_connection(("127.0.0.1", server.port), 60)
    connection.sendall(b"POST /v1/cluster HTTP/1.1\r\nHost: localhost\r\n" + head)
    return connection


@pytest.fixture(scope="module")
def single():
    """One worker with little room, so that every request meets the same limits."""
    with Corymb(workers=1, max_body_bytes=2**20, max_queued_bytes=1, max_queued=20) as running:
        yield running


@pytest.fixture
def busy(single):
    """Freezes the process for heavy requests, as if one took very long. Calling it thaws it."""
    (helper,) = children(*single.children())
    os.kill(helper, signal.SIGSTOP)
    yield lambda: os.kill(helper, signal.SIGCONT)
    os.kill(helper, signal.SIGCONT)


def test_it_will_not_listen_beyond_loopback_without_keys(run):
    assert "CORYMB_API_KEYS" in run("serve", "--host", "0.0.0.0").stderr


def test_a_port_in_use_is_one_line(run, server):
    assert "in use" in run("serve", "--port", server.port).stderr


def test_the_master_has_no_threads_to_lose_in_a_fork(server):
    threads = subprocess.check_output(["ps", "-onlwp=", str(server.process.pid)])
    assert int(threads) == 1
    assert len(server.children()) >= 2


def test_bodies_arrive_in_chunks_and_with_an_offer_to_upgrade(server):
    upgrade = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    for response in (send(server, iter([LIGHT[:9], LIGHT[9:]])), send(server, LIGHT, **upgrade)):
        assert len(json.loads(response.text)["clusters"]) == 2


def test_metrics_count_every_process(server):
    def counted():
        line = r'corymb_requests_total\{method="POST",route="/v1/cluster",status="200"\} (\S+)'
        return sum(map(float, re.findall(line, send(server, path="/metrics").text)))

    before = counted()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda body: send(server, body), [heavy("metrics"), *[LIGHT] * 60]))
    assert [counted() - before for _ in range(4)] == [61] * 4
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert len({line["pid"] for line in lines if "request_id" in line}) > 1


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_sends_too_much_gets_to_read_the_refusal(single, chunked):
    body = b" " * 20 * 2**20
    response = send(single, iter([body]) if chunked else body, Connection="close")
    assert response.status == 413
    assert "max_body_bytes" in response.text


def test_a_body_declared_too_large_is_refused_before_it_is_sent(single):
    with begin(single, b"Content-Length: 99999999999\r\n\r\n") as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_slow_clients_hold_up_nobody(single):
    with ExitStack() as stack:
        for head in [b"", b"Content-Length: 999\r\n\r\n["] * 100:
            stack.enter_context(begin(single, head))
        assert send(single, LIGHT).status == 200


def test_heavy_requests_past_the_queue_are_refused_and_light_ones_pass(single, busy):
    with ThreadPoolExecutor(5) as pool:
        sent = [pool.submit(send, single, heavy(f"queue{n}")) for n in range(5)]
        try:
            eventually(lambda: sum(one.done() for one in sent) == 3)
            assert send(single, LIGHT).status == send(single, path="/healthz").status == 200
        finally:
            busy()
    answers = sorted((one.result().status, one.result().getheader("Retry-After")) for one in sent)
    assert answers == [(200, None)] * 2 + [(503, "1")] * 3


def test_a_burst_of_one_heavy_request_computes_once(single):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: json.loads(send(single, heavy("burst")).text), range(8))
        assert sorted(answer["meta"]["cached"] for answer in answers) == [False] + [True] * 7


def test_a_small_request_that_runs_long_moves_to_the_second_process(single):
    texts = json.loads(heavy("small"))["documents"][:3000]
    body = {"documents": texts, "k": 300, "method": "kmeans", "restarts": 10, "vectors": "tfidf"}
    response = send(single, json.dumps(body).encode())
    assert len(json.loads(response.text)["clusters"]) == 300
    (line,) = [line for line in single.log.splitlines() if response.headers["X-Request-Id"] in line]
    assert [json.loads(line)["pid"]] == children(*single.children())


def test_heavy_work_stops_when_its_client_leaves(single):
    endless = json.loads(heavy("gone")) | {"k": 2000, "method": "kmeans", "restarts": 100}
    body = json.dumps(endless).encode()
    answered = single.log.count('"route":"/v1/cluster"')
    with begin(single, b"Content-Length: %d\r\n\r\n%s" % (len(body), body)):
        time.sleep(0.5)
    assert send(single, heavy("next")).status == 200
    assert single.log.count('"route":"/v1/cluster"') == answered + 1


def test_a_killed_process_is_replaced(single):
    for victim in (lambda: single.children()[0], lambda: children(single.children()[0])[0]):
        workers = single.children()
        os.kill(victim(), signal.SIGKILL)
        eventually(lambda workers=workers: single.children() not in ([], workers))
        assert send(single, heavy("killed")).status == 200


def test_shutdown_finishes_a_request_in_flight(serve):
    server, body = serve(), heavy("last")
    head = b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body)
    with begin(server, head) as connection, begin(server, b"") as _idle:
        assert connection.recv(99).startswith(b"HTTP/1.1 100")
        server.send(signal.SIGTERM)
        time.sleep(0.5)
        connection.sendall(body)
        assert connection.recv(12) == b"HTTP/1.1 200"
    assert server.process.wait(20) == 0
    assert {json.loads(line)["level"] for line in server.log.splitlines()} == {"info"}


STOPPED_AT_THE_START = """
import os, signal, time, uvicorn
from corymb_service.cli import main

def run(server, sockets, run=uvicorn.Server.run):
    os.kill(os.getppid(), signal.SIGTERM)
    time.sleep(1)
    run(server, sockets)

uvicorn.Server.run = run
main()
"""


def test_a_worker_that_is_just_starting_hears_the_signal_to_stop(tmp_path):
    command = [sys.executable, "-c", STOPPED_AT_THE_START, "serve", "--port", str(free_port())]
    variables = os.environ | {"CORYMB_DATA_DIR": str(tmp_path), "CORYMB_WORKERS": "1"}
    assert subprocess.run(command, env=variables, timeout=30).returncode == 0


def test_workers_do_not_outlive_a_killed_master(serve):
    server = serve()
    workers = server.children()
    everyone = workers + [helper for worker in workers for helper in children(worker)]
    server.process.kill()

    def running():
        states = subprocess.run(["ps", "-ostat=", *map(str, everyone)], capture_output=True)
        return [state for state in states.stdout.split() if not state.startswith(b"Z")]

    eventually(lambda: not running())

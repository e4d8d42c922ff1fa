import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis

import corymb
from corymb_service.api import App
from corymb_service.api.schemas import EXAMPLE
from corymb_service.cache import MemoryShelf
from corymb_service.settings import Settings


def cached(client, body=EXAMPLE, query=""):
    response = client.post(f"/v1/cluster{query}", json=body)
    assert len(response.json["clusters"]) == 2
    return response.json["meta"]["cached"]


@pytest.fixture
def redis(redis_server):
    with Redis.from_url(redis_server.url) as connection:
        yield connection


def test_only_the_same_request_is_a_hit(client):
    edited = EXAMPLE | {"documents": [*EXAMPLE["documents"], "jaguar cars dealer"]}
    assert [cached(client), cached(client)] == [False, True]
    assert not cached(client, edited)
    assert not cached(client, EXAMPLE | {"k": 2})
    assert not cached(client, query="?k=2")


def test_the_cache_can_be_turned_off(make_client):
    client = make_client(cache_seconds=0)
    assert [cached(client), cached(client)] == [False, False]


def test_the_memory_shelf_is_bounded():
    shelf = MemoryShelf(10_000, 60)
    for number in range(100):
        shelf.put(str(number), b"x" * 1000)
    shelf.put("huge", b"x" * 20_000)
    kept = [key for key in ["huge", *map(str, range(100))] if shelf.get(key, 0)]
    assert kept == [str(number) for number in range(93, 100)]


def test_replicas_of_one_release_share_answers_that_expire(
    make_client, redis_server, redis, monkeypatch
):
    def replica(**settings):
        return make_client(redis_url=redis_server.url, cache_seconds=50, **settings)

    assert [cached(replica()), cached(replica())] == [False, True]
    (key,) = redis.keys()
    assert 40 < redis.ttl(key) <= 50
    assert not cached(replica(encoder="another"))
    monkeypatch.setattr(corymb, "__version__", "99")
    assert not cached(replica())


@pytest.mark.parametrize(
    "spoil",
    [
        lambda redis, key: redis.set(key, redis.get(key)[:-20]),
        lambda redis, key: redis.set(key, redis.get(key).replace(b'"a"', b'"z"')),
        lambda redis, key: redis.set(key, b'{"clusters": []}'),
        lambda redis, key: redis.set(key, b""),
        lambda redis, key: redis.delete(key) and redis.lpush(key, "a list"),
    ],
)
def test_a_spoilt_entry_is_a_miss_and_is_replaced(make_client, redis_server, redis, spoil):
    client = make_client(redis_url=redis_server.url)
    cached(client)
    spoil(redis, *redis.keys())
    assert [cached(client), cached(client)] == [False, True]


def test_a_full_redis_fails_no_request(make_client, redis_server, redis):
    redis.config_set("maxmemory", 1)
    assert not cached(make_client(redis_url=redis_server.url))


@pytest.mark.parametrize("fault", ["frozen", "dead"])
def test_an_outage_costs_one_wait_and_caching_resumes(make_client, redis_server, fault):
    client = make_client(redis_url=redis_server.url)
    cached(client)
    redis_server.send(signal.SIGSTOP) if fault == "frozen" else redis_server.kill()
    assert not cached(client)
    assert not client.application.redis.up  # so later requests do not even ask
    assert client.get("/readyz").json["parts"]["redis"] == "down"
    redis_server.send(signal.SIGCONT) if fault == "frozen" else redis_server.start()
    assert any(time.sleep(0.05) or cached(client) for _ in range(200))


@pytest.mark.parametrize("replicas", [1, 3])
def test_a_burst_computes_once(request, replicas):
    url = request.getfixturevalue("redis_server").url if replicas > 1 else None
    caches = [App(Settings.load(redis_url=url)).cache for _ in range(replicas)]
    runs = []

    def compute():
        runs.append(time.sleep(0.2))
        return b"answer"

    with ThreadPoolExecutor(12) as pool:
        answers = list(
            pool.map(lambda n: caches[n % replicas].fetch("key", compute, 30), range(12))
        )
    assert len(runs) == 1
    assert sorted(answers) == [(b"answer", False)] + [(b"answer", True)] * 11


def test_a_failure_leaves_no_claim_for_others_to_wait_on(make_client, redis_server, redis):
    client = make_client(redis_url=redis_server.url)
    assert client.post("/v1/cluster?k=0", json=[]).status_code == 400
    assert redis.keys() == []

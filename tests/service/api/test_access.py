import pytest

WRITE = "/v1/collections/a/documents"
BODY = {"documents": ["one text"]}
KEYS = {"api_keys": ["full-key", "sp ace=key"], "read_only_keys": ["look-key"]}
FOREIGN = "https://elsewhere.example"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8080", 200),
        ("127.0.0.1", 200),
        ("[::1]:8080", 200),
        ("rebound.example", 403),
        ("127.0.0.1.rebound.example", 403),
        ("localhost.rebound.example:8080", 403),
        ("rebound.example@localhost", 403),
        ("0.0.0.0:8080", 403),
    ],
)
def test_with_no_keys_only_a_loopback_host_is_served(client, host, status):
    assert client.get("/v1/collections", headers={"Host": host}).status_code == status


def test_with_no_keys_only_a_loopback_peer_is_served(client):
    peer = {"REMOTE_ADDR": "192.0.2.1"}
    assert client.get("/v1/collections", environ_overrides=peer).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": FOREIGN}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_a_foreign_page_cannot_write(client, headers, status):
    assert client.post(WRITE, json=BODY, headers=headers).status_code == status
    assert len(client.get("/v1/collections").json["collections"]) == (status == 200)


@pytest.mark.parametrize(
    ("sending", "clusters", "writes"),
    [
        ({}, 401, 401),
        ({"headers": bearer("full-ke")}, 401, 401),
        ({"headers": bearer("é")}, 401, 401),
        ({"headers": {"Authorization": "Basic !!!"}}, 401, 401),
        ({"headers": {"Authorization": "Digest full-key"}}, 401, 401),
        ({"auth": ("full-key", "")}, 401, 401),
        ({"headers": bearer("full-key")}, 200, 200),
        ({"headers": bearer("sp ace=key") | {"Host": "api.example"}}, 200, 200),
        ({"auth": ("anyone", "full-key")}, 200, 200),
        ({"auth": ("anyone", "full-key"), "headers": {"Origin": FOREIGN}}, 403, 403),
        ({"headers": bearer("look-key")}, 200, 403),
    ],
)
def test_keys(make_client, sending, clusters, writes):
    client = make_client(**KEYS)
    assert client.post("/v1/cluster", json=BODY, **sending).status_code == clusters
    assert client.post(WRITE, json=BODY, **sending).status_code == writes


def test_every_route_but_pages_and_probes_needs_a_key(make_client):
    client = make_client(**KEYS)
    assert client.get("/healthz").status_code == 200
    for route in client.application.routes.values():
        if route.path.startswith(("/v1", "/service", "/metrics")) and route.path != "/v1/example":
            response = client.open(
                route.path.replace("<", "").replace(">", ""), method=route.method
            )
            assert response.status_code == 401, route.path
            assert any("Bearer" in one for one in response.headers.getlist("WWW-Authenticate"))


def test_cors_is_for_listed_origins_only(make_client):
    def allowed(client, origin, method):
        headers = {"Origin": origin} | (bearer("look-key") if method == "POST" else {})
        response = client.open("/v1/cluster", method=method, json=BODY, headers=headers)
        assert response.status_code == 200
        return response.headers.get("Access-Control-Allow-Origin")

    closed, listed = make_client(**KEYS), make_client(**KEYS, cors_origins=[f"{FOREIGN}/"])
    for method in ("OPTIONS", "POST"):
        assert allowed(closed, FOREIGN, method) is None
        assert allowed(listed, f"{FOREIGN}.org", method) is None
        assert allowed(listed, FOREIGN, method) == FOREIGN


def statuses(clients, key):
    return [client.get("/v1/collections", headers=bearer(key)).status_code for client in clients]


def test_each_key_has_its_own_rate(make_client, monkeypatch):
    client = make_client(**KEYS, rate_per_minute=2)
    assert statuses([client] * 3, "full-key") == [200, 200, 429]
    refused = client.get("/v1/collections", headers=bearer("full-key"))
    assert "rate_per_minute" in refused.json["detail"]
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    monkeypatch.setattr("corymb_service.api.rate.WINDOW_SECONDS", 0)
    assert statuses([client] * 3, "look-key") == [200] * 3


def test_replicas_share_a_rate_which_outlasts_redis(make_client, redis_server):
    one, other = (make_client(**KEYS, rate_per_minute=3, redis_url=redis_server.url) for _ in "ab")
    assert statuses([one, other, one, other], "full-key") == [200, 200, 200, 429]
    redis_server.kill()
    assert statuses([one] * 4, "look-key") == [200, 200, 200, 429]

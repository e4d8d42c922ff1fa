"""The compose file's arrangement, and the manual's backups, with real processes."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import requests
import yaml
from redis import Redis

from corymb_service.api.schemas import EXAMPLE
from servers import program

ROOT = Path(__file__).parents[3]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
NEWS = "/v1/collections/news"


def test_the_compose_file_is_locked_down():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["api"]
    for service in SERVICES.values():
        assert service["user"] not in ("root", "0")
        assert service["healthcheck"]["test"]
        for name, value in service.get("environment", {}).items():
            if re.search("PASSWORD|API_KEYS", name):
                assert re.fullmatch(r"\$\{\w+:\?.*\}", value)


def test_the_compose_arrangement_works(serve, redis_server, postgres_server, postgres_url):
    api = SERVICES["api"]
    settings = {name[7:].lower(): "" for name in api["environment"] if name.startswith("CORYMB_")}
    with_password = postgres_url.replace("@", ":db-secret@")
    local = {"api_keys": "key-secret", "redis_url": redis_server.url, "database_url": with_password}
    assert local.keys() <= settings.keys()
    server = serve(**settings | local, config=ROOT / "config/production.toml", host="127.0.0.1")
    session = requests.Session()
    session.auth, session.trust_env = ("", "key-secret"), False

    def healthy():
        probe = api["healthcheck"]["test"][-1].replace("8080", str(server.port))
        return subprocess.run([sys.executable, "-c", probe], capture_output=True).returncode == 0

    def add():
        return session.post(f"{server.url}{NEWS}/documents", json=EXAMPLE["documents"])

    assert healthy()
    assert session.post(f"{server.url}/v1/cluster", json=EXAMPLE).ok
    assert Redis.from_url(redis_server.url).keys("corymb:answer:*")
    assert add().ok
    postgres_server.stop()
    try:
        assert not healthy()
        refused = add()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert session.post(f"{server.url}/v1/cluster", json=EXAMPLE).ok
    finally:
        postgres_server.start()
    assert healthy()
    assert session.get(f"{server.url}{NEWS}").json()["size"] == 4
    assert not re.search("secret|rainforest", server.log + refused.text)


def contents(client):
    return [client.get(f"{NEWS}/{part}").json for part in ("documents", "stories")]


def fill(client):
    client.post(f"{NEWS}/documents", json=EXAMPLE["documents"])
    saved = contents(client)
    assert len(saved[0]["documents"]) == 4
    return saved


def ids(saved):
    return saved[0], [(story["id"], story["documents"]) for story in saved[1]["stories"]]


def test_a_live_sqlite_store_is_backed_up_and_restored(make_client, data_dir, tmp_path):
    client = make_client()
    saved = fill(client)
    with closing(sqlite3.connect(data_dir / "corymb.db")) as live:
        live.execute("VACUUM INTO ?", [str(tmp_path / "corymb.db")])
    client.delete(NEWS)
    assert ids(contents(make_client(data_dir=tmp_path))) == ids(saved)


def test_a_live_postgres_store_is_backed_up_and_restored(make_client, postgres_server):
    old, new = postgres_server.new_database(), postgres_server.new_database()
    saved = fill(make_client(database_url=old))
    dump = subprocess.check_output([program("pg_dump"), "--format=custom", old])
    subprocess.run([program("pg_restore"), "--no-owner", "--dbname", new], input=dump, check=True)
    restored = make_client(database_url=new)
    assert ids(contents(restored)) == ids(saved)
    assert restored.post("/v1/collections/more/documents", json=["a new text"]).json["size"] == 1

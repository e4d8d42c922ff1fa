"""Migrations, crashes and concurrent writers, on both databases."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from corymb import InputError
from corymb_service import Collection, UnavailableError
from corymb_service.store import database as module
from corymb_service.store.schema import metadata
from servers import Postgres, free_port

WRITER = """
import sys
from corymb_service import Collection
news, me, batches = Collection("news"), sys.argv[1], int(sys.argv[2])
print("ready", flush=True)
sys.stdin.read()
for batch in range(batches):
    mine = [{"id": f"{me}-{batch}-{n}", "title": "Mine"} for n in range(200)]
    news.add([*mine, {"id": "shared", "title": me}])
    print(batch, flush=True)
"""


@pytest.fixture
def writers(database):
    """Starts processes that all begin to write at the same moment."""
    with ExitStack() as stack:

        def start(names, batches):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            commands = ([sys.executable, "-c", WRITER, name, str(batches)] for name in names)
            started = [stack.enter_context(subprocess.Popen(one, **pipes)) for one in commands]
            for process in started:
                stack.callback(process.kill)
                process.stdout.readline()
            for process in started:
                process.stdin.close()
            return started

        yield start


def test_migrations_lead_from_the_first_schema_to_the_one_in_the_code(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(Path(__file__).with_name("first_schema.sql").read_text())
    with module.Database(tmp_path / "old.db").transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_table_of_another_program_is_not_adopted(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE documents (name TEXT)")
        with pytest.raises(UnavailableError, match="documents already exists"):
            Collection("news", tmp_path / "other.db").add(["x"])
        assert other.execute("SELECT name FROM sqlite_master").fetchall() == [("documents",)]


def test_processes_can_migrate_create_and_write_at_once(writers, store):
    assert [process.wait() for process in writers("abc", 5)] == [0, 0, 0]
    with store.reading("news") as view:
        changes = view.changes(0, 10_000)
    assert view.state.size == len({entry.revision for entry in changes}) == 3 * 5 * 200 + 1


def test_a_follower_misses_nothing_that_threads_write(store):
    news, seen, since = Collection("news", store), set(), 0
    news.add([])
    with ThreadPoolExecutor(6) as pool:
        writes = [pool.submit(news.add, [{"id": n, "text": "x"}]) for n in range(120)]
        done = False
        while not done:
            done = all(write.done() for write in writes)
            with store.reading("news") as view:
                seen |= {entry.id for entry in view.changes(since, 1000)}
                since = view.state.revision
    assert seen == set(range(120))


def test_a_kill_loses_no_acknowledged_batch_and_leaves_no_half(writers):
    (process,) = writers("a", 10_000)
    for _ in range(5):
        process.stdout.readline()
    time.sleep(0.03)
    process.kill()
    acknowledged = 5 + len(process.stdout.readlines())
    news = Collection("news")
    news.add([])  # waits for the dead writer's lock, if PostgreSQL still holds it
    assert len(news) == len(list(news))
    assert len(news) - 1 in (200 * acknowledged, 200 * (acknowledged + 1))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_store_may_cross_a_fork(store):
    news = Collection("news", store)
    news.add(["before"])
    child = os.fork()
    try:
        for n in range(20):
            news.add([f"{child} {n}"])
    finally:
        if not child:
            os._exit(0)
    os.waitpid(child, 0)
    assert len(news) == 41


def test_an_older_store_is_upgraded_and_a_newer_one_refused_untouched(store, tmp_path, monkeypatch):
    Collection("news").add([{"id": 1, "text": "Kept"}])
    with store.transaction() as connection:
        head = connection.scalar(sa.text("SELECT version_num FROM corymb_version"))
    later = shutil.copytree(module.MIGRATIONS, tmp_path / "100% later")
    (later / "versions" / "9999_later.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9999', {head!r}\n"
        "def upgrade(): op.execute('CREATE TABLE later (n INTEGER)')"
    )
    with monkeypatch.context() as patch:
        patch.setattr(module, "MIGRATIONS", later)
        assert Collection("news").get(1)["text"] == "Kept"

    with pytest.raises(UnavailableError, match="newer release"):
        Collection("news").add(["More"])
    assert store.state("news").size == 1
    with store.transaction() as connection:
        assert connection.scalar(sa.text("SELECT version_num FROM corymb_version")) == "9999"
        assert sa.inspect(connection).has_table("later")


@pytest.mark.usefixtures("postgres_server")  # which skips if there is none
def test_acknowledged_writes_outlive_postgres_and_the_store_reconnects():
    with Postgres() as postgres:  # its own, since recovery syncs every database's files
        news = Collection("news", postgres.url)
        news.add(["Kept"])
        postgres.kill()
        with pytest.raises(UnavailableError):
            news.add(["Refused"])
        postgres.start()
        assert [document["text"] for document in news] == ["Kept"]


def test_errors_show_no_password():
    pytest.importorskip("psycopg")
    with pytest.raises(UnavailableError) as refused:
        len(Collection("news", f"postgres://me:hunter2@127.0.0.1:{free_port()}/db"))
    with pytest.raises(InputError, match="postgresql://") as unknown:
        Collection("news", "mysql://me:hunter2@127.0.0.1/db")
    assert "hunter2" not in f"{refused.value} {unknown.value}"


def test_a_file_that_is_no_store_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Not a database. " * 20)
    with pytest.raises(UnavailableError, match="not a database"):
        Collection("news", path).add(["x"])
    assert path.read_text() == "Not a database. " * 20

"""Fixtures for every test: the app, the command, and real servers on loopback."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner

sys.path.append(str(Path(__file__).parent.parent / "benchmarks"))

from corymb_service.cli import main
from engines import Solr
from servers import Corymb, Postgres, Redis, program

for name in [name for name in os.environ if name.startswith("CORYMB_")]:
    del os.environ[name]  # a developer's own settings must not reach the tests


def _fail_skip_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))


@pytest.fixture(autouse=True)
def data_dir(tmp_path_factory, monkeypatch):
    """This test's own CORYMB_DATA_DIR, which does not exist yet."""
    folder = tmp_path_factory.getbasetemp() / f"data-{os.urandom(6).hex()}"
    monkeypatch.setenv("CORYMB_DATA_DIR", str(folder))
    return folder


@pytest.fixture
def run():
    """`run("cluster", "-", input=...)` runs the command in this process, and gives its result."""

    def run(*arguments, **keywords):
        return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False, **keywords)

    return run


@pytest.fixture
def make_client():
    """`make_client(**settings)` gives a Flask client. It runs no warm-up or background thread."""
    from corymb_service.api import App
    from corymb_service.settings import Settings

    with ExitStack() as stack:

        def make(**settings):
            app = App(Settings.load(**settings))
            stack.callback(app.store.close)
            return app.test_client()

        yield make


@pytest.fixture
def client(make_client):
    return make_client()


@pytest.fixture
def serve():
    """`serve(**settings)` starts a real `corymb serve`: see `servers.Corymb`."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Corymb(**settings))


@pytest.fixture(scope="session")
def server():
    """One real `corymb serve` with default settings, shared by all tests."""
    with Corymb() as running:
        yield running


@pytest.fixture
def redis_server():
    """This test's own Redis, which it may freeze, kill and start again."""
    if not program("redis-server"):
        pytest.skip("redis-server is not installed")
    with Redis() as running:
        yield running


@pytest.fixture(scope="session")
def postgres_server():
    """One PostgreSQL for all tests. A test that stops it starts it again."""
    pytest.importorskip("psycopg", reason="the postgres extra is not installed")
    if not program("initdb"):
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def solr():
    """One Solr for all tests: see `engines.Solr`."""
    if not program("solr"):
        pytest.skip("Solr is not installed")
    with Solr() as running:
        yield running


@pytest.fixture
def postgres_url(postgres_server):
    """The URL of a new, empty database."""
    return postgres_server.new_database()

"""Fixtures that run a test on both databases."""

import pytest


@pytest.fixture(scope="session")
def reused_postgres_url(postgres_server):
    """Emptying one database is much quicker than making one for each test."""
    return postgres_server.new_database()


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, data_dir, monkeypatch):
    """The URL of an empty store. Commands, clients and servers made after it use it too."""
    if request.param == "sqlite":
        url = f"sqlite:///{data_dir / 'corymb.db'}"
    else:
        url = request.getfixturevalue("reused_postgres_url")
        import psycopg  # only after the fixture, which skips without it

        with psycopg.connect(url) as connection:
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    monkeypatch.setenv("CORYMB_DATABASE_URL", url)
    return url


@pytest.fixture
def store(database):
    from corymb_service.store.collections import Store

    store = Store(database)
    yield store
    store.close()

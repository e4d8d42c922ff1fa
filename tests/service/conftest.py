"""Fixtures that run a test on both databases."""

import pytest


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, data_dir, monkeypatch):
    """The URL of an empty store. Commands, clients and servers made after it use it too."""
    if request.param == "sqlite":
        url = f"sqlite:///{data_dir / 'corymb.db'}"
    else:
        url = request.getfixturevalue("postgres_url")
    monkeypatch.setenv("CORYMB_DATABASE_URL", url)
    return url


@pytest.fixture
def store(database):
    from corymb_service.store.collections import Store

    store = Store(database)
    yield store
    store.close()

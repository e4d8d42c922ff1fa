import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import corymb
from corymb import progress
from corymb.options.lookups import ExpansionOptions
from corymb.tasks.expansion import expand_in
from corymb.vectors.index import Index
from corymb_service import Collection
from corymb_service.lookups import indexes as module
from corymb_service.lookups.indexes import Indexes

RESULTS = [{**record, "id": number} for number, record in enumerate(corymb.example())]


def expand(collection, indexes, query="jaguar"):
    with indexes.current(collection.store, collection.store.state(collection.name)) as mirror:
        return expand_in(mirror.index, query, ExpansionOptions())


@pytest.fixture
def reads(monkeypatch):
    """The number of documents in each update of an index."""
    sizes, update = [], Index.update
    monkeypatch.setattr(
        Index, "update", lambda self, new: sizes.append(len(new)) or update(self, new)
    )
    return sizes


def test_a_worker_that_followed_every_write_agrees_with_a_new_one(store):
    chance, collection, old = random.Random(0), Collection("zoo", store), Indexes()
    for _ in range(15):
        collection.add({**one, "id": chance.randrange(60)} for one in chance.sample(RESULTS, 8))
        collection.delete(chance.sample(range(60), 3))
        assert expand(collection, old) == expand(collection, Indexes())
    assert expand(collection, old).senses
    assert expand(collection, old).terms == corymb.expand(list(collection), query="jaguar").terms


def test_a_small_write_reads_only_what_changed(reads):
    collection, indexes = Collection("zoo"), Indexes()
    collection.add(RESULTS)
    expand(collection, indexes)
    reads.clear()
    collection.add(["The ocelot hunts at night"])
    assert "night" in dict(expand(collection, indexes, "ocelot").terms)
    expand(collection, indexes)
    assert reads == [1]


def test_the_language_follows_the_documents():
    collection, indexes = Collection("zoo"), Indexes()
    collection.add([{"id": 0, "text": "The jaguar is a cat of the forest and it hunts"}])
    assert expand(collection, indexes).meta["language"] == "en"
    collection.add([{"id": 0, "text": "Der Jaguar ist eine Katze, die nicht mit dem Wolf jagt"}])
    assert expand(collection, indexes).meta["language"] == "de"


def test_memory_is_bounded_across_collections_and_across_replacements(monkeypatch):
    monkeypatch.setattr(module, "_SLACK", 0)
    monkeypatch.setenv("CORYMB_INDEX_BYTES", "12000000")
    indexes = Indexes()
    for name in "abcdef":
        Collection(name).add(RESULTS)
        assert expand(Collection(name), indexes).senses
        assert 0 < indexes.nbytes <= 12_000_000
    collection = Collection("f")
    for edition in range(8):
        collection.add({**one, "edition": edition} for one in RESULTS)
        with indexes.reading(collection.store, "f") as (mirror, _):
            assert len(mirror.index.ids) <= 3 * len(RESULTS)


def test_indexing_that_is_stopped_goes_on_where_it_was(monkeypatch, reads):
    def impatient(_stage, done, _total):
        if done:
            raise TimeoutError

    monkeypatch.setattr(module, "BATCH", 20)
    collection, indexes = Collection("zoo"), Indexes()
    collection.add({"id": one["id"], "text": one["title"].replace(" - ", " ")} for one in RESULTS)
    with pytest.raises(TimeoutError), progress.watch(impatient):
        expand(collection, indexes)
    resumed = expand(collection, indexes)
    assert sum(reads) == len(RESULTS)
    assert resumed == expand(collection, Indexes())


@pytest.mark.parametrize(("target", "more"), [("live.db", []), ("copy.db", ["jaguar amplifier"])])
def test_a_restored_or_copied_store_gets_its_own_index(tmp_path, target, more):
    collection, indexes = Collection("zoo", tmp_path / "live.db"), Indexes()
    collection.add(["jaguar forest"])
    collection.store.close()
    shutil.copy(tmp_path / "live.db", tmp_path / "backup.db")
    collection.add(["jaguar engine"])
    assert "engine" in dict(expand(collection, indexes).terms)
    collection.store.close()
    restored = Collection("zoo", shutil.copy(tmp_path / "backup.db", tmp_path / target))
    restored.add(["jaguar guitar", *more])
    assert dict(expand(restored, indexes).terms).keys() & {"guitar", "engine"} == {"guitar"}


def test_each_thread_sees_its_own_write(store):
    collection = Collection("zoo", store)
    collection.add(RESULTS)

    def write_and_ask(letter):
        collection.add([f"zorp{letter}x blick{letter}x"])
        return f"blick{letter}x" in dict(collection.expand(f"zorp{letter}x").terms)

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(write_and_ask, "abcdfghjklmn"))

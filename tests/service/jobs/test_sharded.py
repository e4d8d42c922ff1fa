"""The Dask path on a real cluster, against the library in one process."""

import csv
import json
import os
import signal
from contextlib import nullcontext

import numpy as np
import pytest
from openpyxl import load_workbook
from scipy.sparse import random_array

import corymb
from corymb.arrays import unit
from corymb.clustering.bisecting import bisect
from corymb.clustering.table import Table
from corymb.options.methods import MethodOptions
from corymb.progress import watch
from corymb_service import Collection, Job, UnavailableError, cluster_files
from corymb_service.jobs.sharded import labels, loading, recipe, workers
from corymb_service.jobs.sharded.pieces import Piece
from corymb_service.jobs.sharded.table import ShardedTable
from servers import free_port


class Here:
    """Workers that run each task at once, for tests of the arithmetic alone."""

    def submit(self, work, /, *values, **plain):
        return work(*values, **plain)

    def gather(self, values, stage=None):
        return values


def groups(result):
    return [(one.id, one.label, one.terms, one.score, one.documents) for one in result.clusters]


def spread(rows):
    places = np.array_split(np.random.default_rng(0).permutation(rows.shape[0]), 7)
    pieces = []
    for own in places:
        columns = np.unique(rows[own].indices)
        pieces.append((Piece(rows[own][:, columns], columns), own))
    return ShardedTable(Here(), pieces, rows.shape[1], piece_entries=500)


@pytest.fixture(scope="module")
def rows():
    rows = random_array((600, 900), density=0.02, format="csr", dtype=np.float32, rng=0)
    return unit(rows)


@pytest.mark.parametrize(
    "options",
    [{}, {"seeding": "kmeans++"}, {"seeding": "points"}, {"split": "size"}, {"seed": 3}],
    ids=str,
)
def test_a_sharded_table_splits_as_a_whole_one(rows, options):
    asked = MethodOptions(method="bisecting", **options)
    expected = bisect(Table(rows), 12, asked).leaf_of
    assert (bisect(spread(rows), 12, asked).leaf_of == expected).all()


def test_sums_and_misfits_of_many_groups_match_dense_arithmetic(rows):
    table, dense, assignment = spread(rows), rows.toarray(), np.arange(600) % 5
    sums = np.array([dense[assignment == group].sum(0) for group in range(5)])
    np.testing.assert_allclose(table.sums(assignment, 5), sums, atol=1e-5)
    np.testing.assert_allclose(table.sparse_sums(assignment, 5).toarray(), sums, atol=1e-5)
    distances = np.square(dense - sums[assignment] / 120).sum(1)
    np.testing.assert_allclose(table.misfits(sums / 120, assignment), distances, atol=1e-5)


@pytest.mark.parametrize("options", [{"k": 6, "query": "bakomiru"}, {"split_depth": 2}], ids=str)
def test_files_give_the_groups_and_labels_of_one_process(dask, corpus, shard, options):
    expected = corymb.cluster(corpus, method="bisecting", **options)
    found = cluster_files(shard(corpus), dask=dask.url, method="bisecting", **options)
    assert groups(found) == groups(expected)
    assert found.unclustered == ["d7"]
    assert found.meta["shards"] == 5


def test_the_number_of_groups_is_chosen_as_in_one_process(corpus, shard, monkeypatch):
    monkeypatch.setattr("corymb_service.jobs.sharded.files.connect", lambda _: nullcontext(Here()))
    expected = corymb.cluster(corpus, method="bisecting")
    found = cluster_files(shard(corpus), dask="unused", method="bisecting")
    assert (groups(found), found.meta["criterion"]) == (
        groups(expected),
        expected.meta["criterion"],
    )


def test_auto_stays_whole_while_it_fits_and_then_bisects(dask, corpus, shard, monkeypatch):
    folder = shard(corpus)
    assert cluster_files(folder, dask=dask.url, k=6) == corymb.cluster(corpus, k=6)
    monkeypatch.setattr(recipe, "WHOLE_DOCUMENTS", 2000)
    expected = corymb.cluster(corpus, k=2, method="bisecting")
    assert groups(cluster_files(folder, dask=dask.url, k=2)) == groups(expected)


def test_a_sample_names_the_groups_and_all_members_are_listed(dask, corpus, shard, monkeypatch):
    monkeypatch.setattr(labels, "SAMPLE_DOCUMENTS", 900)
    expected = corymb.cluster(corpus, k=4, method="bisecting")
    found = cluster_files(shard(corpus), dask=dask.url, k=4, method="bisecting")
    whole = {cluster.documents[0]: cluster for cluster in expected.clusters}
    assert [cluster.id for cluster in found.clusters] == ["1", "2", "3", "4"]
    assert sorted(found.clusters, key=lambda cluster: -cluster.score) == found.clusters
    for cluster in found.clusters:
        twin = whole[cluster.documents[0]]
        assert cluster.documents == twin.documents
        assert cluster.representative in cluster.documents
        assert cluster.score == pytest.approx(twin.score, rel=0.1)


def after_three_groups(action):
    def watcher(stage, done, total):
        if (stage, done) == ("Splitting groups", 3):
            action()

    return watch(watcher)


def test_killed_workers_change_nothing(dask, corpus, shard):
    with dask.client() as client:
        client.wait_for_workers(2)
        pids = set(client.run(os.getpid).values())
        with after_three_groups(lambda: [os.kill(pid, signal.SIGKILL) for pid in pids]):
            found = cluster_files(shard(corpus), dask=dask.url, k=6, method="bisecting")
        assert not pids & set(client.run(os.getpid).values())
    assert groups(found) == groups(corymb.cluster(corpus, k=6, method="bisecting"))


def test_a_file_that_changes_before_it_is_read_again_is_an_error(dask, corpus, shard):
    folder = shard(corpus)

    def change():
        (folder / "2.jsonl").write_text('{"text": "something else"}')
        with dask.client() as client:
            for pid in client.run(os.getpid).values():
                os.kill(pid, signal.SIGKILL)

    with after_three_groups(change), pytest.raises(corymb.InputError, match="file changed"):
        cluster_files(folder, dask=dask.url, k=6, method="bisecting")


def test_a_cluster_with_no_worker_or_no_scheduler_is_an_error(corpus, shard, monkeypatch):
    pytest.importorskip("distributed", reason="the dask extra is not installed")
    from dask_servers import Scheduler

    monkeypatch.setattr(workers, "NO_WORKER_SECONDS", 0.1)
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 1)
    folder = shard(corpus)
    with Scheduler() as scheduler:
        with pytest.raises(UnavailableError, match="no worker"):
            cluster_files(folder, dask=scheduler.url)
        monkeypatch.setattr(workers, "NO_WORKER_SECONDS", 60)
        with watch(lambda *_: scheduler.kill()), pytest.raises(UnavailableError, match="was lost"):
            cluster_files(folder, dask=scheduler.url)
        with pytest.raises(UnavailableError, match="No Dask scheduler"):
            cluster_files(folder, dask=scheduler.url)


def test_documents_with_no_id_are_numbered_across_files(dask, corpus, shard):
    texts = [record["title"] for record in corpus]
    found = cluster_files(shard(texts), dask=dask.url, k=2, method="bisecting")
    assert groups(found) == groups(corymb.cluster(texts, k=2, method="bisecting"))


@pytest.mark.parametrize("texts", [[], ["one text"], ["the of and"] * 1500], ids=len)
def test_little_or_nothing_to_cluster(dask, shard, texts):
    found = cluster_files(shard(texts), dask=dask.url, k=3, method="bisecting", notify=len)
    assert found == corymb.cluster(texts, k=3, method="bisecting")


@pytest.mark.parametrize(
    ("last", "options", "message"),
    [
        ([{"id": "d0", "text": "again"}], {}, "id 'd0'"),
        ([{"id": "x", "title": {"a": 1}}], {}, r"4\.jsonl, line \d+: .*'title'"),
        ([{"remark": "unread"}] * 20, {}, r"\.jsonl: No field with a known name"),
        ([], {"fields": ["title", "txet"]}, "'txet', which no document has"),
        ([], {"method": "average"}, "'method'.* Dask"),
        ([], {"language": "xx"}, "'language'"),
    ],
)
def test_bad_input_is_named(dask, corpus, shard, last, options, message):
    with pytest.raises(corymb.InputError, match=message):
        cluster_files(shard(corpus[:20] + last), dask=dask.url, notify=len, **options)


def test_a_large_file_becomes_shards_and_a_rare_field_is_no_error(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "BATCH", 10)
    monkeypatch.setattr(loading, "SHARD_DOCUMENTS", 20)
    records = [{"name": f"café {number}"} for number in range(50)]
    records[25]["note"] = "rare"
    (path := tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, records)))
    load = loading.load_files([(str(path), None)], None, ("name", "note"), detect=False)
    assert (load.summary.sizes, load.summary.absent) == ([20, 20, 10], {})
    assert load.shards[1].documents()[5].text == "café 25\n\nrare"


def test_the_command_writes_a_table_and_rows(dask, corpus, shard, run, tmp_path, monkeypatch):
    folder, flags = shard(corpus), ["--method", "bisecting", "--k", 2]
    expected = corymb.cluster(corpus, k=2, method="bisecting")
    assert "3,000 documents: 2 groups" in run("cluster", folder, "--dask", dask.url, *flags).stdout
    monkeypatch.setenv("CORYMB_DASK_ADDRESS", dask.url)
    assert run("cluster", folder, "--dask", *flags, "-o", tmp_path / "rows.csv").exit_code == 0
    with (tmp_path / "rows.csv").open() as file:
        written = list(csv.DictReader(file))
    assert [row["title"] for row in written] == [record["title"] for record in corpus]
    assert [row["id"] for row in written if row["cluster"] == "1"] == expected.clusters[0].documents
    refused = run("cluster", folder, "--dask", *flags, "-o", folder / "0.jsonl")
    assert "this is the input" in refused.stderr


def test_a_csvs_numbers_are_numbers_in_a_workbook(run, dask, tmp_path):
    source, book = tmp_path / "in.csv", tmp_path / "out.xlsx"
    source.write_text("text,price\nred wine,12\nwhite wine,7\n")
    assert run("cluster", source, "--dask", dask.url, "--k", 1, "-o", book).exit_code == 0
    assert [row[1] for row in load_workbook(book).active.values] == ["price", 12, 7]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-", "--dask", f"tcp://127.0.0.1:{free_port()}"], "standard input"),
        ([__file__, "--dask"], "CORYMB_DASK_ADDRESS"),
        ([__file__, "--dask", "nonsense://"], "tcp://HOST:PORT"),
    ],
    ids=["pipe", "no address", "bad address"],
)
def test_the_command_refuses(run, arguments, message):
    pytest.importorskip("distributed", reason="the dask extra is not installed")
    refused = run("cluster", *arguments)
    assert refused.exit_code == 1
    assert message in refused.stderr


def test_a_job_on_a_collection_runs_on_the_cluster(dask, corpus, monkeypatch):
    monkeypatch.setenv("CORYMB_DASK_ADDRESS", dask.url)
    (tickets := Collection("tickets")).add(corpus)
    found = Job.submit(tickets, k=3, method="bisecting").result(timeout=120)
    assert found.meta["shards"] == 1
    assert groups(found) == groups(corymb.cluster(corpus, k=3, method="bisecting"))
    assert tickets.clusters() == found

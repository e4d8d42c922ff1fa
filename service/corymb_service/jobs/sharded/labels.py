"""Names for the groups of a sharded corpus, from a random sample of each."""

from dataclasses import replace

import numpy as np

from corymb.arrays import Ints, groups_of
from corymb.documents import Document
from corymb.options.cluster import ClusterOptions
from corymb.readers import Records
from corymb.results import Cluster, Result
from corymb.tasks.assemble import assemble
from corymb.tasks.prepare import Prepared
from corymb.text.corpus import Corpus
from corymb.vectors.tfidf import tfidf
from corymb_service.jobs.sharded.corpus import Reading, ShardedCorpus

SAMPLE_DOCUMENTS = 100_000
SAMPLE_CHARACTERS = 24_000_000
LEAST_SAMPLE = 200  # of a group, unless there are very many


def label(
    corpus: ShardedCorpus, row_of: Ints, originals: Ints, assignment: Ints, options: ClusterOptions
) -> Result:
    """The result's `documents` are only the representatives."""
    groups = groups_of(assignment)
    room = min(SAMPLE_DOCUMENTS, SAMPLE_CHARACTERS * len(corpus) // corpus.characters + 1)
    least = min(LEAST_SAMPLE, room // len(groups) + 1)
    # Rows are in the order of a hash, so a group's first rows are a random sample of it.
    samples = [rows[: max(least, len(rows) * room // len(assignment))] for rows in groups]
    sample = np.sort(np.concatenate(samples))
    named = corpus.workers.submit(
        _name,
        corpus.documents(originals[sample]),
        assignment=assignment[sample],
        reading=corpus.reading,
        options=options,
    )
    (found,) = corpus.workers.gather([named], "Naming groups")

    group_of = np.append(assignment, -1)[row_of]
    members, clusters = groups_of(group_of), []
    for group, cluster, _ in found:
        # A score grows with the root of the group's share, which small groups have more of here.
        share = len(groups[group]) / len(assignment) / (len(samples[group]) / len(sample))
        documents = [corpus.ids[position] for position in members[group].tolist()]
        score = round(cluster.score * share**0.5, 4)
        clusters.append(replace(cluster, score=score, documents=documents))
    clusters.sort(key=lambda cluster: -cluster.score)
    return Result(
        [replace(cluster, id=str(number)) for number, cluster in enumerate(clusters, 1)],
        [corpus.ids[position] for position in np.flatnonzero(group_of < 0).tolist()],
        {},
        documents=[representative for _, _, representative in found],
    )


def _name(
    documents: list[Document], assignment: Ints, reading: Reading, options: ClusterOptions
) -> list[tuple[int, Cluster, Document]]:
    """Each group's number, its cluster without members, and its representative."""
    corpus = Corpus(reading.tokenize(documents))
    query_columns, each = corpus.columns_of(reading.query), np.arange(len(documents))
    rows = tfidf(corpus, query_columns)
    prepared = Prepared(
        Records(), documents, each, each, corpus, reading.query, query_columns, rows, rows, "tfidf"
    )
    place = {document.id: at for at, document in enumerate(documents)}
    return [
        (int(assignment[at]), replace(cluster, documents=[]), documents[at])
        for cluster in assemble(prepared, [assignment], options, {}).clusters
        for at in [place[cluster.representative]]
    ]

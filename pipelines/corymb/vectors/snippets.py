"""Vectors for short result lists, where every shared scrap of a word or a link must count."""

from collections.abc import Sequence

import numpy as np

from corymb.arrays import Floats, Ints, places_in, run_lengths, run_starts
from corymb.text.corpus import Corpus
from corymb.text.site_names import split_urls
from corymb.text.stems import ROOT_LENGTH
from corymb.text.vague import vague_columns
from corymb.vectors.tfidf import QUERY_WEIGHT, inverse_frequency

TITLE_WEIGHT = 1.7
HOST_WORD_WEIGHT = 0.6
VAGUE_WEIGHT = 0.5
LONE_WEIGHT = 0.5  # a term that one result has only makes that result less like all others
RARITY_POWER = 0.8  # the largest topic's words are common, and must still hold it together


def snippet_rows(corpus: Corpus, urls: Sequence[str], query_columns: Ints) -> Floats:
    """Dense rows whose products are cosines. Columns that only one row has are left out.

    A term's root, its first few letters, finds it inside links. Outside English, where stemmers
    miss more, terms with one root also count as one.
    """
    own_roots = corpus.roots()
    uses = np.bincount(corpus.term_columns, minlength=len(own_roots))
    order = own_roots.argsort()
    starts = run_starts(own_roots[order])
    roots = own_roots[order[starts]]
    heads = np.minimum.reduceat(-uses[order] << 32 | order, starts) & 0xFFFFFFFF  # commonest terms
    counted_as = np.arange(len(order))
    if corpus.language != "en":
        counted_as[order] = heads.repeat(run_lengths(starts, len(order)))
    owners, columns = corpus.term_owners, counted_as.take(corpus.term_columns)
    amounts = np.array([1, TITLE_WEIGHT]).take(corpus.term_in_title)
    weights = np.ones(len(counted_as))
    weights[counted_as[vague_columns(corpus)]] = VAGUE_WEIGHT
    weights[counted_as[query_columns]] = QUERY_WEIGHT
    if any(urls):
        link_owners, link_columns, link_amounts = _in_links(urls, roots, heads)
        owners = np.concatenate([owners, link_owners])
        columns = np.concatenate([columns, link_columns])
        amounts = np.concatenate([amounts, link_amounts])

    cells = columns << 32 | owners
    order = cells.argsort()
    starts = run_starts(cells[order])
    cells = cells[order[starts]]
    columns, owners = cells >> 32, cells & 0xFFFFFFFF
    holders = np.bincount(columns, minlength=len(weights))
    shared = holders > 1
    weights *= inverse_frequency(holders, len(corpus)) ** RARITY_POWER
    weights *= np.array([LONE_WEIGHT, 1]).take(shared)
    values = np.log1p(np.add.reduceat(amounts[order], starts)) * weights[columns]
    values /= np.sqrt(np.bincount(owners, values**2))[owners]

    rows = np.zeros((len(corpus), np.count_nonzero(shared) + 1), np.float32)
    rows[owners, (shared.cumsum() * shared)[columns]] = values
    return rows[:, 1:]


def _in_links(urls: Sequence[str], roots: Ints, heads: Ints) -> tuple[Ints, Ints, Floats]:
    """Rows, columns and amounts of the roots in hosts and paths. A host itself is no topic."""
    hosts, paths = zip(*split_urls(urls), strict=True)
    text = "\n".join(paths).replace("html", "").replace("wiki", "").replace("index", "")
    text = "\n".join([*hosts, text])
    data = (text + "\0" * ROOT_LENGTH).encode("utf-16-le", "replace")
    letters = np.frombuffer(data, "<u2")
    line_ends = (letters == ord("\n")).nonzero()[0]
    is_letter = letters >= ord("a")
    # Words run together in a host, so a root may start anywhere in it.
    may_start = is_letter.copy()
    path_start = line_ends[len(urls) - 1]
    may_start[path_start + 1 :] &= ~is_letter[path_start:-1]
    starts = may_start.nonzero()[0]
    windows = np.ndarray(len(letters) - ROOT_LENGTH + 1, "<u8", data, strides=(2,))[starts]
    columns = places_in(roots, windows)
    known = (roots.take(columns, mode="clip") == windows).nonzero()[0]
    in_path, rows = np.divmod(line_ends.searchsorted(starts[known]), len(urls))
    return rows, heads[columns[known]], np.where(in_path, 1, HOST_WORD_WEIGHT)

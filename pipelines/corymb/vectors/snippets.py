"""Vectors for short result lists, where every shared scrap of a word or a link must count."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from corymb.arrays import Bools, Floats, Ints, Rows, places_in, run_lengths, run_starts, tally
from corymb.text.corpus import Corpus
from corymb.text.links import Links
from corymb.text.stems import ROOT_LENGTH
from corymb.text.vague import vague_columns
from corymb.vectors.tfidf import QUERY_WEIGHT, inverse_frequency

TITLE_WEIGHT = 1.7
HOST_WORD_WEIGHT = 0.6
VAGUE_WEIGHT = 0.5
SPELLING_WEIGHT = 0.6
QUERY_SPELLING_WEIGHT = 0.9
LONE_WEIGHT = 0.5  # a term that one result has only makes that result less like all others
RARITY_POWER = 0.8  # the largest topic's words are common, and must still hold it together
_MOST_DENSE_ROWS = 250
# Products of such multiples add up exactly in float32, so the columns' order cannot matter.
_STEP = 2.0**-11


class _Uses(NamedTuple):
    rows: Ints
    columns: Ints
    places: Ints  # 0 in a text or a path, 1 in a title, 2 in a host


def snippet_rows(corpus: Corpus, links: Links, query_columns: Ints) -> tuple[Rows, Rows]:
    """Rows whose products are cosines, and those of their columns that spell the query.

    A term's root, its first few letters, finds it inside links. Outside English, where stemmers
    miss more, terms with one root also count as one. Each spelling counts beside its term.
    """
    own_roots = corpus.roots()
    uses = np.bincount(corpus.term_columns, minlength=len(own_roots))
    order = own_roots.argsort()
    starts = run_starts(own_roots[order])
    heads = np.minimum.reduceat(-uses[order] << 32 | order, starts) & 0xFFFFFFFF  # commonest terms
    counted_as = np.arange(len(order))
    if corpus.language != "en":
        counted_as[order] = heads.repeat(run_lengths(starts, len(order)))

    vague = vague_columns(corpus)
    of_terms, of_spellings = np.ones(len(order)), np.full(len(order), SPELLING_WEIGHT)
    of_terms[counted_as[vague]], of_spellings[vague] = VAGUE_WEIGHT, 0
    of_terms[counted_as[query_columns]] = QUERY_WEIGHT
    # "jaguar", "Jaguar" and "Jaguars" are often three senses, if most results have the word.
    coverage = np.minimum(uses[query_columns] / len(corpus), 1)
    of_spellings[query_columns] = QUERY_SPELLING_WEIGHT * coverage

    is_query = np.zeros(len(order), bool)
    is_query[query_columns] = True
    found = [
        _Uses(corpus.term_owners, counted_as.take(corpus.term_columns), corpus.term_in_title),
        _spellings(corpus, is_query),
    ]
    if any(links.hosts) or any(links.paths):
        found.append(_in_links(links, own_roots[order[starts]], heads))
    weights = np.concatenate([of_terms, of_spellings.take(corpus.column_of_spelling)])
    joined = _Uses(*map(np.concatenate, zip(*found, strict=True)))
    rows, is_kept = _weighted(joined, weights, len(corpus))
    spells_query = np.concatenate(
        [np.zeros_like(is_query), is_query.take(corpus.column_of_spelling)]
    )
    return rows, rows[:, spells_query[is_kept].nonzero()[0]]


def _spellings(corpus: Corpus, is_query: Bools) -> _Uses:
    """Their columns follow the terms'. Titles capitalize the query whatever it means."""
    kept = (is_query.take(corpus.term_columns) & corpus.term_in_title == 0).nonzero()[0]
    columns = corpus.term_spellings[kept] + len(corpus.keys)
    return _Uses(corpus.term_owners[kept], columns, np.zeros(len(kept), np.uint8))


def _weighted(uses: _Uses, weights: Floats, count: int) -> tuple[Rows, Bools]:
    """Unit rows without the columns that only one row has, and which columns those kept are."""
    rows, columns, amounts = tally(*uses, np.array([1, TITLE_WEIGHT, HOST_WORD_WEIGHT]))
    columns = columns.astype(np.intp)
    holders = np.bincount(columns, minlength=len(weights))
    is_shared = holders > 1
    rarity = inverse_frequency(np.arange(count + 1), count) ** RARITY_POWER
    rarity[1] *= LONE_WEIGHT
    values = np.log1p(amounts) * (weights * rarity.take(holders))[columns]
    values *= (1 / _STEP / np.sqrt(np.bincount(rows, values**2)))[rows]

    kept, numbers = is_shared[columns].nonzero()[0], is_shared.cumsum() - 1
    places = rows[kept], numbers[columns[kept]]
    values = (np.rint(values[kept]) * _STEP).astype(np.float32)
    if count > _MOST_DENSE_ROWS:
        return coo_array((values, places), (count, numbers[-1] + 1)).tocsr(), is_shared
    matrix = np.zeros((count, numbers[-1] + 1), np.float32)
    matrix[places] = values
    return matrix, is_shared


def _in_links(links: Links, roots: Ints, heads: Ints) -> _Uses:
    """The roots in hosts and paths. A host itself is no topic."""
    hosts, paths = links
    text = "\n".join(paths).replace("html", "").replace("wiki", "").replace("index", "")
    text = "\n".join([*hosts, text])
    data = (text + "\0" * ROOT_LENGTH).encode("utf-16-le", "replace")
    letters = np.frombuffer(data, "<u2")
    line_ends = (letters == ord("\n")).nonzero()[0]
    is_letter = letters >= ord("a")
    # Words run together in a host, so a root may start anywhere in it.
    may_start = is_letter.copy()
    path_start = line_ends[len(hosts) - 1]
    may_start[path_start + 1 :] &= ~is_letter[path_start:-1]
    starts = may_start.nonzero()[0]
    windows = np.ndarray(len(letters) - ROOT_LENGTH + 1, "<u8", data, strides=(2,))[starts]
    columns = places_in(roots, windows)
    known = (roots.take(columns, mode="clip") == windows).nonzero()[0]
    in_path, rows = np.divmod(line_ends.searchsorted(starts[known]), len(hosts))
    return _Uses(rows, heads[columns[known]], 2 - 2 * in_path)

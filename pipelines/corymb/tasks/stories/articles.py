"""Reduces documents to what grouping needs, in a form that can be stored as it is."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from corymb.arrays import Bools, Floats, Ints, Sparse, spans, unit
from corymb.dates import day_comes_first, parse_date
from corymb.documents import Document
from corymb.errors import InputError
from corymb.text.corpus import Corpus
from corymb.text.links import links_of
from corymb.text.tokens import Tokens, term_keys, tokenize
from corymb.text.vague import vague_columns
from corymb.text.words import BREAK, STOP, WORD
from corymb.vectors.piece_table import LANGUAGE
from corymb.vectors.word_vectors import word_vectors

DAY = 86_400
WIDTH = 128  # of a meaning
# `case` is 1 for a word written like a name, -1 for one that is not, and 0 where nothing shows.
TERM = np.dtype([("key", "<u4"), ("weight", "<f2"), ("case", "i1")])

# What a packed article holds before its terms.
_HEAD = np.dtype(
    [
        ("headline", "<i8"),
        ("source", "<i8"),
        ("date", "<f8"),
        ("arrived", "<f8"),
        ("meaning", f"S{WIDTH}"),
    ]
)
_CHARACTERS_READ = 3000
_TERMS_KEPT = 150
_LEAD_WORDS = 30  # news puts its facts first, so weight falls off over about this many words
_CALENDAR = (
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March April June "
    "July August September October November December"
)
_ZERO_DATES = (0, -2_208_988_800)  # 1970 and 1900, which programs write when they have no date


class Article(NamedTuple):
    terms: bytes  # an array of TERM
    meaning: bytes  # a direction among word vectors, as WIDTH signed bytes; empty unless English
    headline: int  # a hash of the headline's words, less those that tell the date
    source: int  # a hash of the source's name, or 0
    date: float | None  # in seconds since 1970, if one was given and can be believed
    arrived: float

    @property
    def time(self) -> float:
        return self.arrived if self.date is None else self.date

    def pack(self) -> bytes:
        """As it is stored: one value, since reading thousands costs by the value."""
        date = math.nan if self.date is None else self.date
        head = self.headline, self.source, date, self.arrived, self.meaning
        return np.array(head, _HEAD).tobytes() + self.terms


class Unpacked(NamedTuple):
    heads: NDArray[np.void]  # of _HEAD
    terms: NDArray[np.void]  # of TERM, one article's after another's
    lengths: Ints


def unpack(packed: Sequence[bytes]) -> Unpacked:
    """Empty bytes, which are left of a deleted article, read as one with no terms."""
    size = _HEAD.itemsize
    heads = np.array(packed, f"S{size}").view(_HEAD)
    terms = [one[size:] for one in packed]
    lengths = np.fromiter(map(len, terms), np.int32, len(terms)) // TERM.itemsize
    return Unpacked(heads, np.frombuffer(b"".join(terms), TERM), lengths)


def read_articles(
    documents: Sequence[Document], arrivals: Sequence[float], earlier: Sequence[Document] = ()
) -> list[Article]:
    """A few `earlier` documents show the language and the sites' names to a small batch."""
    everything = [*earlier, *documents]
    tokens = tokenize([shortened(document, _CHARACTERS_READ) for document in everything])
    corpus = Corpus(tokens.take(np.arange(len(earlier), len(everything))))
    weights, terms = _terms(corpus)
    day_first = day_comes_first(document.date for document in everything)
    dates = [
        _believable(document.date, day_first, arrived)
        for document, arrived in zip(documents, arrivals, strict=True)
    ]
    sources = map(source_key, sources_of(documents))
    meanings = _meanings(corpus, weights)
    return list(map(Article, terms, meanings, _headlines(corpus.tokens), sources, dates, arrivals))


def shortened(document: Document, characters: int) -> Document:
    if len(document.title) + len(document.text) <= characters:
        return document
    return document._replace(title=document.title[:characters], text=document.text[:characters])


def sources_of(documents: Sequence[Document]) -> list[str]:
    """The name that each article gives, or else its link's host."""
    hosts = links_of(documents).hosts
    return [" ".join(d.source.split()) or host for d, host in zip(documents, hosts, strict=True)]


def source_key(name: str) -> int:
    plain = name.casefold().removeprefix("www.")
    return xxh3_64_intdigest(plain.encode(errors="replace")) >> 1 if plain else 0


def is_light_edit(old: bytes, new: Article) -> bool:
    """Whether the new version still tells of the same thing, so that it stays in its story."""
    (head,), terms, _ = unpack([old])
    before, after = (set(one["key"].tolist()) for one in (terms, np.frombuffer(new.terms, TERM)))
    time = head["arrived"] if np.isnan(head["date"]) else head["date"]
    same_time = bool(abs(time - new.time) < 7 * DAY)
    return same_time and 2 * len(before & after) >= max(1, min(len(before), len(after)))


def _believable(value: object, day_first: bool | None, arrived: float) -> float | None:
    try:
        moment = parse_date(value, day_first)
    except InputError:
        return None
    seconds = moment.timestamp() if moment else math.inf
    if moment is None or moment.year < 1000 or seconds > arrived + DAY:
        return None
    if any(abs(seconds - zero) <= DAY for zero in _ZERO_DATES):
        return None
    return min(seconds, arrived)  # a few hours ahead is a slip of the time zone


def _terms(corpus: Corpus) -> tuple[Sparse, list[bytes]]:
    """Each article's heaviest terms: as a matrix over the corpus's columns, and packed."""
    tokens, owners = corpus.tokens, corpus.tokens.owners()
    keys = _root_keys(corpus)
    places = np.flatnonzero(corpus.columns >= 0)
    roots = keys[corpus.columns[places]]
    cells, first, cell_of = np.unique(
        owners[places].astype(np.int64) << 32 | roots, return_index=True, return_inverse=True
    )
    depth = places - owners.searchsorted(owners[places])
    weights = 1 + np.log(np.bincount(cell_of, 1 + 1.5 * np.exp(-depth / _LEAD_WORDS)))
    weights[np.isin(cells & 0xFFFFFFFF, keys[vague_columns(corpus)])] /= 2
    cases = np.sign(np.bincount(cell_of, _cases(tokens, places)))

    bounds = cells.searchsorted(np.arange(len(tokens) + 1) << 32)
    sizes = np.minimum(np.diff(bounds), _TERMS_KEPT)
    kept = np.lexsort((-weights, cells >> 32))[spans(bounds[:-1], sizes)]
    bounds, columns = np.append(0, sizes.cumsum()), corpus.columns[places[first[kept]]]
    terms = np.empty(len(kept), TERM)
    terms["key"], terms["weight"], terms["case"] = keys[columns], weights[kept], cases[kept]
    matrix = csr_array(
        (weights[kept].astype(np.float32), columns, bounds), (len(tokens), len(keys))
    )
    return matrix, [terms[start:end].tobytes() for start, end in pairwise(bounds.tolist())]


def _root_keys(corpus: Corpus) -> Ints:
    """Stems that begin alike count as one: Ukraine and Ukrainian, or a word's many cases."""
    letters = 6 if corpus.language == "en" else 5
    roots = (stem[:letters] if stem.isalpha() else stem for stem in corpus.stems())
    return np.array([xxh32_intdigest(root.encode(errors="replace")) for root in roots], np.uint32)


def _cases(tokens: Tokens, places: Ints) -> Floats:
    """A capital marks a name, except at the start of a sentence or in A Headline Like This."""
    words, word_of = np.unique(tokens.words[places], return_inverse=True)
    spellings = tokens.lexicon.spellings
    capital = np.array([spellings[w].lstrip("-")[:1].isupper() for w in words.tolist()], bool)
    capital = capital[word_of]
    field = np.arange(2 * len(tokens)).repeat(tokens.lengths.ravel())[places]
    plain_field = np.bincount(field, capital) < 0.75 * np.bincount(field)
    telling = plain_field[field] & (tokens.kinds[places - 1] != BREAK)
    return np.asarray(np.where(capital, 1.0, -1.0) * telling)


def _meanings(corpus: Corpus, weights: Sparse) -> list[bytes]:
    if corpus.language != LANGUAGE:
        return [b""] * len(corpus)
    rows = unit(weights @ word_vectors(corpus.spellings(), WIDTH))
    # A unit vector of this width seldom has a part past 0.4, so this nearly fills a byte.
    packed = (rows * 300).clip(-127, 127).round().astype(np.int8)
    usable = packed.any(axis=1) & ~_foreign(corpus, weights)
    return [row.tobytes() if use else b"" for row, use in zip(packed, usable, strict=True)]


def _foreign(corpus: Corpus, weights: Sparse) -> Bools:
    """Articles in other languages among English ones. To English vectors, they all look alike."""
    tokens = corpus.tokens
    own = tokens.lexicon.kinds[tokens.words] == STOP
    votes = np.where(own, -1, tokens.kinds == STOP)
    by_function_words = np.bincount(tokens.owners(), votes, len(tokens)) > 0
    script = np.array([-1 if stem.isascii() else 1 for stem in corpus.stems()], np.float32)
    return np.asarray(by_function_words | (weights @ script > 0))


def _headlines(tokens: Tokens) -> list[int]:
    owners, keys = tokens.owners(), tokens.lexicon.keys[tokens.words]
    untitled = tokens.lengths[:, 0] == 1
    counted = (tokens.kinds == WORD) & (untitled[owners] | (tokens.in_title() == 1))
    counted &= ~np.isin(keys, term_keys([_CALENDAR], tokens.lexicon))
    sums = np.zeros(len(tokens), np.uint64)
    np.add.at(sums, owners[counted], keys[counted])
    return list((sums >> 1).tolist())

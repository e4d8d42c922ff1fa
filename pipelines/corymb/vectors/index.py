"""Documents that can be searched, added to and taken from.

Slots and terms are numbered in order of arrival, which differs from one index to the next. So that
answers never do, totals are whole numbers, and whatever is summed or tied goes by keys and content.
"""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from xxhash import xxh3_64_intdigest

from corymb.arrays import Bools, Floats, Ints, run_starts, spans, unit
from corymb.documents import Document, DocumentId
from corymb.text.corpus import Corpus
from corymb.text.detection import detect_language
from corymb.text.endings import Endings
from corymb.text.languages import language_code
from corymb.text.lexicon import Lexicon, lexicon_for
from corymb.text.tokens import Tokens, tokenize
from corymb.text.words import SITE, bare
from corymb.vectors.piece_table import LANGUAGE
from corymb.vectors.postings import Growing, Postings
from corymb.vectors.tfidf import TITLE_WEIGHT

SATURATION, LENGTH_DAMPING = 1.5, 0.7  # BM25's k1 and b
WIDTH = 128  # of the word vectors
_LONGEST_WORD = 64
_BYTES_AT_FIRST, _BYTES_PER_RUN, _BYTES_PER_DOCUMENT = 4 << 20, 400, 200  # beside the arrays


class Index:
    """Knows each document by a number of the caller's choice. One thread uses it at a time."""

    def __init__(
        self, lexicon: Lexicon, stop_words: Sequence[str] = (), vectors: bool = True
    ) -> None:
        """An index that is to last needs a lexicon of its own: the shared ones are replaced."""
        self.lexicon = lexicon
        self.stop_words = stop_words
        self.has_vectors = vectors and lexicon.language == LANGUAGE
        self.postings = Postings()
        self.slot_of: dict[int, int] = {}
        # By slot. The slot of a document that has gone stays, with a length of 0.
        self.ids: list[DocumentId] = []
        self.numbers = Growing(np.int64)
        self.fingerprints = Growing(np.uint64)
        self._wordings = Growing(np.uint64)  # hashes that tell copies apart
        self.lengths = Growing(np.int64)
        self._vectors = Growing(np.int8, WIDTH)
        self._first_token, self._field_sizes = Growing(np.int64), Growing(np.int32, 2)
        self._words, self._kinds = Growing(np.int32), Growing(np.uint8)
        # By term.
        self.keys, self.kinds = Growing(np.uint64), Growing(np.uint8)
        self.frequency, self.uses = Growing(np.int64), Growing(np.int64)
        self._term_of_key: dict[int, int] = {}
        # By word of the lexicon, for those that have been terms here.
        self.term_of_word, self._meaning_of_word = Growing(np.int32), Growing(np.int32)
        self._meanings = Growing(np.float16, WIDTH)
        self._meanings.extend(np.zeros((1, WIDTH)))  # for a word that has none yet

        self._endings = Endings()
        self._total()

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        language: str = "auto",
        stop_words: Sequence[str] = (),
        vectors: bool = True,
    ) -> Self:
        """An index for one call, which numbers the documents by position."""
        language = language_code(language)
        language = detect_language(documents) if language == "auto" else language
        index = cls(lexicon_for(language), stop_words, vectors)
        index.update(dict(enumerate(documents)))
        return index

    def __len__(self) -> int:
        return len(self.slot_of)

    @property
    def language(self) -> str:
        return self.lexicon.language

    @property
    def nbytes(self) -> int:
        """About how much memory it holds."""
        arrays = (part for part in vars(self).values() if isinstance(part, Growing | Postings))
        objects = _BYTES_PER_RUN * len(self.lexicon) + _BYTES_PER_DOCUMENT * len(self.ids)
        return _BYTES_AT_FIRST + objects + sum(part.nbytes for part in arrays)

    def update(self, changes: Mapping[int, Document | None]) -> set[int]:
        """Adds, replaces or (for None) removes documents.

        Returns the numbers of others that must be given again, since the end of their titles has
        begun or ceased to be a site's name.
        """
        documents = {number: new for number, new in changes.items() if new is not None}
        outdated = self._endings.update(changes.keys(), documents)
        self._remove([self.slot_of.pop(number) for number in changes if number in self.slot_of])
        if documents:
            self._append(list(documents), list(documents.values()))
        self._total()
        return outdated

    def terms_of(self, keys: Ints) -> Ints:
        """The term of each key, or -1 if no document has it."""
        terms = np.array([self._term_of_key.get(key, -1) for key in keys.tolist()], np.intp)
        known = np.flatnonzero(terms >= 0)
        terms[known[self.frequency.values[terms[known]] == 0]] = -1
        return terms

    def saturated(self, counts: Floats, slots: Ints) -> Floats:
        """BM25's value of counts in these slots, before the terms' weights."""
        return counts / (counts + self._damping.take(slots))

    def search(self, terms: Ints, weights: Floats) -> Floats:
        """Each slot's BM25 score. The weights include the terms' inverse frequency."""
        scores = np.zeros(len(self.ids))
        for slots, counts, sizes in self.postings.of_terms(terms):
            np.add.at(
                scores, slots, weights.astype(float).repeat(sizes) * self.saturated(counts, slots)
            )
        return scores

    def with_all(self, terms: Ints) -> Bools:
        """Which slots have every one of these different terms, or had before they were emptied."""
        held = np.zeros(len(self.ids), np.int16)
        for slots, _, _ in self.postings.of_terms(terms):
            np.add.at(held, slots, np.int16(1))
        return held == len(terms)  # type: ignore[no-any-return]

    def best(self, scores: Floats, limit: int) -> Ints:
        """Up to `limit` slots that score above 0, best first. Of copies, only the first."""
        slots = (scores > 0).nonzero()[0]
        values = scores[slots]
        wanted = limit + limit // 4
        while True:
            some: Ints = slots
            if len(slots) > wanted:
                some = slots[values >= np.partition(values, -wanted)[-wanted]]
            some = self.by_content(some)
            prints = self.fingerprints.values[some]
            order = (-scores[some]).argsort(kind="stable")
            by_print = prints[order].argsort(kind="stable")
            firsts = np.sort(by_print[run_starts(prints[order[by_print]])])
            if len(firsts) >= limit or len(some) == len(slots):
                return some[order[firsts[:limit]]]
            wanted = 4 * len(some)

    def by_content(self, slots: Ints) -> Ints:
        """The slots in an order that depends on their text, and for equal texts on their number."""
        return slots[np.lexsort((self.numbers.values[slots], self._wordings.values[slots]))]

    def in_order(self) -> Ints:
        """The slots that are not blank, in an order that depends on content alone, less copies."""
        return self.best(self.lengths.values.clip(0, 1).astype(float), len(self.ids))

    def vectors(self, slots: Ints) -> Floats:
        """The sum of each document's word vectors, at unit length."""
        return np.asarray(unit(self._vectors.values.take(slots, axis=0).astype(np.float32)))

    def mean_vector(self) -> Floats:
        """What the documents' vectors have in common, from a sample that their content picks."""
        slots = np.flatnonzero(self.lengths.values)
        picks = self.fingerprints.values[slots] % np.uint64(1 + len(slots) // 2000)
        sample = self.by_content(slots[picks == 0])
        return self.vectors(sample).sum(axis=0) / np.float32(len(sample) + 1)  # type: ignore[no-any-return]

    def word_vectors(self, words: Ints) -> Floats:
        return np.asarray(self._meanings.values[self._meaning_of_word.values[words]], np.float32)

    def tokens(self, slots: Ints, limit: int | None = None) -> Tokens:
        """The documents' words, with each field cut after `limit` tokens."""
        fields = self._field_sizes.values[slots]
        starts = self._first_token.values[slots, None] + fields[:, :1] * np.arange(2)
        kept = fields if limit is None else np.minimum(fields, limit)
        places = spans(starts.ravel(), kept.ravel())
        words, kinds = self._words.values.take(places), self._kinds.values.take(places)
        ends = kept.cumsum() - 1
        words[ends] = kinds[ends] = 0
        return Tokens(self.lexicon, words, kinds, kept)

    def _append(self, numbers: list[int], documents: list[Document]) -> None:
        tokens = tokenize(
            documents,
            self.language,
            self.stop_words,
            lexicon=self.lexicon,
            site_names=self._endings.site_names,
        )
        corpus = Corpus(tokens)
        counts, terms = corpus.counts(TITLE_WEIGHT), self._number_terms(corpus)
        self.postings.extend(terms[counts.indices], counts.data, np.diff(counts.indptr))
        self._tally(terms[counts.indices], counts.data, 1)

        self.slot_of.update((number, slot) for slot, number in enumerate(numbers, len(self.ids)))
        self.ids += [document.id for document in documents]
        self.numbers.extend(numbers)
        self.fingerprints.extend(tokens.fingerprints())
        texts = (f"{one.title}\0{one.text}".encode(errors="replace") for one in documents)
        self._wordings.extend(list(map(xxh3_64_intdigest, texts)))
        self.lengths.extend(counts.sum(axis=1))
        if self.has_vectors:
            self._vectors.extend(self._directions(tokens))
        sizes = tokens.lengths.sum(1)
        self._first_token.extend(len(self._words) + sizes.cumsum() - sizes)
        self._field_sizes.extend(tokens.lengths)
        self._words.extend(tokens.words)
        self._kinds.extend(tokens.kinds)

    def _directions(self, tokens: Tokens) -> Floats:
        """Each document's word vectors, summed in its own order and scaled to fill a byte."""
        places = np.flatnonzero(tokens.kinds >= SITE)
        used = np.zeros(len(self._meaning_of_word), bool)
        used[tokens.words[places]] = True
        words = used.nonzero()[0]
        new = words[self._meaning_of_word.values[words] == 0]
        self._meaning_of_word.values[new] = len(self._meanings) + np.arange(len(new))
        self._meanings.extend(
            word_meanings([self.lexicon.spellings[word] for word in new.tolist()])
        )
        weights = np.array([1, TITLE_WEIGHT], np.float32)[tokens.in_title()[places]]
        bounds = tokens.owners()[places].searchsorted(np.arange(len(tokens) + 1))
        column_of = np.empty(len(used), np.int32)
        column_of[words] = np.arange(len(words))
        uses = csr_array(
            (weights, column_of[tokens.words[places]], bounds), (len(tokens), len(words))
        )
        sums = uses @ self.word_vectors(words)
        sums *= 127 / np.abs(sums).max(axis=1, keepdims=True).clip(1e-9)
        return np.asarray(sums.round())

    def _remove(self, slots: list[int]) -> None:
        terms, counts, _ = self.postings.of_rows(np.array(slots, np.intp))
        self._tally(terms, counts, -1)
        self.lengths.values[slots] = 0

    def _tally(self, terms: Ints, counts: Floats, sign: int) -> None:
        np.add.at(self.frequency.values, terms, sign)
        np.add.at(self.uses.values, terms, sign * counts.astype(np.int64))

    def _total(self) -> None:
        lengths = self.lengths.values
        total = max(1, int(lengths.sum()))
        relative = lengths * (np.count_nonzero(lengths) / total)
        damping = SATURATION * (1 - LENGTH_DAMPING + LENGTH_DAMPING * relative)
        self._damping = np.where(lengths, damping, np.inf).astype(np.float32)
        self.mean_count = total / max(1, int(self.frequency.values.sum()))

    def _number_terms(self, corpus: Corpus) -> Ints:
        """The term of each of the corpus's columns, which it gets now if it is new."""
        numbered, keys = self._term_of_key, corpus.keys.tolist()
        terms = np.array([numbered.setdefault(key, len(numbered)) for key in keys], np.intp)
        for by_term in self.keys, self.kinds, self.frequency, self.uses:
            by_term.pad(len(numbered))
        self.keys.values[terms], self.kinds.values[terms] = corpus.keys, corpus.kinds
        for by_word in self.term_of_word, self._meaning_of_word:
            by_word.pad(len(self.lexicon.spellings))
        places = np.flatnonzero(corpus.columns >= 0)
        self.term_of_word.values[corpus.tokens.words[places]] = terms[corpus.columns[places]]
        return terms


def word_meanings(words: Sequence[str]) -> Floats:
    """The vectors of English words, however they were written."""
    from corymb.vectors.word_vectors import word_vectors

    return word_vectors([bare(word[:_LONGEST_WORD]).lower() for word in words], WIDTH)

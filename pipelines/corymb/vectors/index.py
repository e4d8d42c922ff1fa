"""Documents that can be searched, added to and taken from.

Slots and terms are numbered in order of arrival, which differs from one index to the next. So that
answers never do, totals are whole numbers, and whatever is summed or tied goes by keys and content.
"""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from xxhash import xxh3_64_intdigest

from corymb.arrays import Bools, Floats, Ints
from corymb.documents import Document, DocumentId
from corymb.text.corpus import Corpus
from corymb.text.detection import detect_language
from corymb.text.endings import Endings
from corymb.text.languages import language_code
from corymb.text.lexicon import Lexicon, lexicon_for
from corymb.text.tokens import tokenize
from corymb.vectors.growing import Growing
from corymb.vectors.meanings import WIDTH, Meanings
from corymb.vectors.piece_table import LANGUAGE
from corymb.vectors.postings import Postings, Texts
from corymb.vectors.tfidf import TITLE_WEIGHT

SATURATION, LENGTH_DAMPING = 1.5, 0.7  # BM25's k1 and b
_BYTES_AT_FIRST, _BYTES_PER_RUN, _BYTES_PER_DOCUMENT = 4 << 20, 400, 200  # beside the arrays


class Index:
    """Knows each document by a number of the caller's choice. One thread uses it at a time."""

    def __init__(
        self, lexicon: Lexicon, stop_words: Sequence[str] = (), vectors: bool = True
    ) -> None:
        """An index that is to last needs a lexicon of its own: the shared ones are replaced."""
        self.lexicon = lexicon
        self.stop_words = stop_words
        self.postings, self.texts = Postings(), Texts(lexicon)
        self.meanings = Meanings(WIDTH if vectors and lexicon.language == LANGUAGE else 0)
        self.slot_of: dict[int, int] = {}
        # By slot. The slot of a document that has gone stays, with a length of 0.
        self.ids: list[DocumentId] = []
        self.numbers = Growing(np.int64)
        self.fingerprints = Growing(np.uint64)
        self._wordings = Growing(np.uint64)  # hashes that tell copies apart
        self.lengths = Growing(np.int64)
        # By term.
        self.keys, self.kinds = Growing(np.uint64), Growing(np.uint8)
        self.frequency, self.uses = Growing(np.int64), Growing(np.int64)
        self._term_of_key: dict[int, int] = {}
        self.term_of_word = Growing(np.int32)  # by the lexicon's words, if they were terms here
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
        arrays = (getattr(part, "nbytes", 0) for part in vars(self).values())
        objects = _BYTES_PER_RUN * len(self.lexicon) + _BYTES_PER_DOCUMENT * len(self.ids)
        return _BYTES_AT_FIRST + objects + sum(arrays)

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
            values = weights.astype(float).repeat(sizes) * self.saturated(counts, slots)
            np.add.at(scores, slots, values)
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
        wanted = limit + limit // 4  # with room for copies, and more if that is too little
        while True:
            floor = np.partition(values, -wanted)[-wanted] if len(slots) > wanted else 0
            some = self.by_content(slots[values >= floor])
            ranked = some[(-scores[some]).argsort(kind="stable")]
            _, firsts = np.unique(self.fingerprints.values[ranked], return_index=True)
            if len(firsts) >= limit or len(some) == len(slots):
                return ranked[np.sort(firsts)[:limit]]
            wanted = 4 * len(some)

    def by_content(self, slots: Ints) -> Ints:
        """The slots in an order that depends on their text, and for equal texts on their number."""
        return slots[np.lexsort((self.numbers.values[slots], self._wordings.values[slots]))]

    def in_order(self) -> Ints:
        """The slots that are not blank, in an order that depends on content alone, less copies."""
        return self.best(self.lengths.values.clip(0, 1).astype(float), len(self.ids))

    def mean_vector(self) -> Floats:
        """What the documents' vectors have in common, from a sample that their content picks."""
        slots = np.flatnonzero(self.lengths.values)
        picks = self.fingerprints.values[slots] % np.uint64(1 + len(slots) // 2000)
        sample = self.by_content(slots[picks == 0])
        total: Floats = self.meanings.of_slots(sample).sum(axis=0)
        return total / np.float32(len(sample) + 1)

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
        self.texts.extend(tokens)
        self.meanings.extend(tokens)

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
        self.term_of_word.pad(len(self.lexicon.spellings))
        places = np.flatnonzero(corpus.columns >= 0)
        self.term_of_word.values[corpus.tokens.words[places]] = terms[corpus.columns[places]]
        return terms

"""Remembers what each run of characters means, so that known text costs one look-up a word."""

import threading
from itertools import chain, compress, count, repeat

import numpy as np
from xxhash import xxh3_64_intdigest

from corymb.arrays import Ints, spans
from corymb.text.languages import LANGUAGE_BITS, LISTED
from corymb.text.runs import Runs, find_runs
from corymb.text.stems import fold_all, roots_of, stem_all
from corymb.text.words import ACRONYMS, BREAK, BREAK_MARK, STOP, kinds_of, split_words

FIELD_END = "\0"  # the word numbered 0
MAX_REMEMBERED = 400_000  # runs, in all languages together: about 130 MB

_SLOT_BITS = 20
_LONGEST_WORD = 64  # anything longer is encoded data


class Lexicon:
    """Numbers the spellings met in one language. Numbers depend on history; keys never do.

    Threads may share one: it only grows, and a run is published after its words.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        self.spellings = [FIELD_END]
        self.stems = [FIELD_END]
        self.keys: Ints = np.zeros(1, np.uint64)  # a hash of the stem, the same in every process
        self.roots: Ints = np.zeros(1, np.uint64)
        self.kinds: Ints = np.full(1, BREAK, np.uint8)
        self.language_bits: Ints = np.zeros(1, np.uint64)  # where it is a function word
        self._word_numbers = {FIELD_END: 0}

        self._hashes: Ints = find_runs(FIELD_END).hashes
        self._run_numbers = {int(self._hashes[0]): 0}
        self._run_words: Ints = np.zeros(1, np.int32)
        self._run_bounds: Ints = np.arange(2)
        self._slots = np.zeros(1 << _SLOT_BITS, np.int32)  # the latest run with these high bits
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._run_numbers)

    def read(self, text: str) -> Ints:
        """The numbers of the words in plain text."""
        runs = find_runs(text)
        slots = (runs.hashes >> 64 - _SLOT_BITS).view(np.int64)
        numbers = self._slots[slots].astype(np.intp)
        missed = (self._hashes[numbers] != runs.hashes).nonzero()[0]
        if len(missed):
            with self._lock:
                self._slots[slots[missed]] = numbers[missed] = self._look_up(runs, missed)
        starts = self._run_bounds[numbers]
        return self._run_words[spans(starts, self._run_bounds[numbers + 1] - starts)]

    def _look_up(self, runs: Runs, chosen: Ints) -> Ints:
        hashes, inverse = np.unique(runs.hashes[chosen], return_inverse=True)
        numbers = np.fromiter(map(self._run_numbers.get, hashes.tolist(), repeat(-1)), np.intp)
        new = (numbers < 0).nonzero()[0]
        if len(new):
            examples = np.empty(len(hashes), np.intp)
            examples[inverse] = chosen
            numbers[new] = len(self) + np.arange(len(new))
            self._learn_runs(runs.texts(examples[new]), hashes[new])
        return numbers[inverse]

    def _learn_runs(self, texts: list[str], hashes: Ints) -> None:
        words_of = split_words(texts, self.language)
        words = list(chain.from_iterable(words_of))
        if new := list(set(words).difference(self._word_numbers)):
            self._learn_words(new)
        known = len(self)
        used = int(self._run_bounds[known])
        ends = used + np.fromiter(map(len, words_of), np.intp).cumsum()
        numbers = np.fromiter(map(self._word_numbers.__getitem__, words), np.int32)
        self._run_words = _extended(self._run_words, used, numbers)
        self._run_bounds = _extended(self._run_bounds, known + 1, ends)
        self._hashes = _extended(self._hashes, known, hashes)
        self._run_numbers.update(zip(hashes.tolist(), count(known)))

    def _learn_words(self, words: list[str]) -> None:
        readable = [word if len(word) <= _LONGEST_WORD else BREAK_MARK for word in words]
        folded = fold_all(readable, self.language)
        stems = stem_all(folded, self.language)
        keys = np.fromiter(map(xxh3_64_intdigest, map(str.encode, stems)), np.uint64)
        bits = np.fromiter(map(LANGUAGE_BITS.get, folded, repeat(0)), np.uint64)
        bits[list(compress(count(), map(ACRONYMS.__contains__, words)))] = 0
        kinds = kinds_of(folded)
        if self.language in LISTED:
            kinds[bits & 1 << LISTED.index(self.language) > 0] = STOP
        known = len(self.spellings)
        self.keys = _extended(self.keys, known, keys)
        self.roots = _extended(self.roots, known, roots_of(stems))
        self.kinds = _extended(self.kinds, known, kinds)
        self.language_bits = _extended(self.language_bits, known, bits)
        self.stems += stems
        self.spellings += words
        self._word_numbers.update(zip(words, count(known)))


def _extended(array: Ints, used: int, values: Ints) -> Ints:
    needed = used + len(values)
    if needed > len(array):
        array = np.concatenate([array[:used], np.zeros(needed, array.dtype)])
    array[used:needed] = values
    return array


_lexicons: dict[str, Lexicon] = {}


def lexicon_for(language: str) -> Lexicon:
    """The shared lexicon. Work in progress keeps its own when a full one is replaced."""
    # An empty lexicon's table takes as much memory as ten thousand runs.
    if sum(len(lexicon) + 10_000 for lexicon in list(_lexicons.values())) > MAX_REMEMBERED:
        _lexicons.clear()
    return _lexicons.get(language) or _lexicons.setdefault(language, Lexicon(language))

"""Remembers what each run of characters means, so that known text costs one look-up a word."""

import re
import threading
from itertools import accumulate, chain, count, pairwise

import numpy as np
from xxhash import xxh3_64_intdigest

from corymb.arrays import Ints
from corymb.text.languages import FUNCTION_WORDS, LANGUAGE_BITS
from corymb.text.stems import fold, stem_all
from corymb.text.words import BREAK, BREAK_MARK, STOP, kind_of, split_words

FIELD_END = "\0"  # the word numbered 0
MAX_REMEMBERED = 400_000  # runs of characters in all languages together, about 120 MB

_LONGEST_WORD = 64  # anything longer is encoded data
_ACRONYMS = frozenset({"US", "U.S.", "IT", "WHO", "UN", "U.N.", "EU", "AI", "OS", "MIT"})
_JAPANESE_ENDING = re.compile("[\u3041-\u309f]{1,2}")


class Lexicon:
    """Numbers the spellings met in one language. Numbers depend on history; keys never do.

    Threads may share one: it only grows, and a run is published after its words.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        self.spellings = [FIELD_END]
        self.stems = [FIELD_END]
        self.keys = np.zeros(1, np.uint64)  # a hash of the stem, the same in every process
        self.kinds = np.full(1, BREAK, np.uint8)
        self.language_bits = np.zeros(1, np.uint64)  # where it is a function word
        self._numbers = {FIELD_END: 0}
        self._runs = {FIELD_END: bytes(4)}
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._runs)

    def read(self, text: str) -> Ints:
        """The numbers of the words in plain text."""
        runs = text.split()
        try:
            packed = b"".join(map(self._runs.__getitem__, runs))
        except KeyError:
            with self._lock:
                self._learn_runs(list(set(runs).difference(self._runs)))
            packed = b"".join(map(self._runs.__getitem__, runs))
        return np.frombuffer(packed, np.int32)

    def _learn_runs(self, runs: list[str]) -> None:
        words_of = [
            (run,) if run.isascii() and run.isalpha() else split_words(run, self.language)
            for run in runs
        ]
        words = list(chain.from_iterable(words_of))
        self._learn_words(list(set(words).difference(self._numbers)))
        packed = np.fromiter(map(self._numbers.__getitem__, words), np.int32, len(words)).tobytes()
        bounds = pairwise(accumulate([4 * len(some) for some in words_of], initial=0))
        self._runs.update(zip(runs, [packed[start:end] for start, end in bounds], strict=True))

    def _learn_words(self, words: list[str]) -> None:
        folded = [
            fold(word, self.language) if len(word) <= _LONGEST_WORD else BREAK_MARK
            for word in words
        ]
        stems = stem_all(folded, self.language)
        kinds = list(map(kind_of, folded))
        bits = [LANGUAGE_BITS.get(word, 0) for word in folded]
        own = FUNCTION_WORDS.get(self.language, ())
        for index, word in enumerate(folded):
            if bits[index] and words[index] in _ACRONYMS:
                bits[index] = 0
            elif word in own or (word >= "\u3041" and _JAPANESE_ENDING.fullmatch(word)):
                kinds[index] = STOP
        known = len(self.spellings)
        self.keys = _extended(
            self.keys, known, list(map(xxh3_64_intdigest, map(str.encode, stems)))
        )
        self.kinds = _extended(self.kinds, known, kinds)
        self.language_bits = _extended(self.language_bits, known, bits)
        self.stems += stems
        self.spellings += words
        self._numbers.update(zip(words, count(known)))


def _extended(array: np.ndarray, used: int, values: list[int]) -> np.ndarray:
    needed = used + len(values)
    if needed > len(array):
        array = np.concatenate([array[:used], np.zeros(needed, array.dtype)])
    array[used:needed] = values
    return array


_lexicons: dict[str, Lexicon] = {}


def lexicon_for(language: str) -> Lexicon:
    """The shared lexicon. Work in progress keeps its own when a full one is replaced."""
    if sum(map(len, list(_lexicons.values()))) > MAX_REMEMBERED:
        _lexicons.clear()
    return _lexicons.get(language) or _lexicons.setdefault(language, Lexicon(language))

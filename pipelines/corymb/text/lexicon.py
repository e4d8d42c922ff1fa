"""Remembers what each run of characters means, so that known text costs one look-up a word."""

import threading
from itertools import compress, count, repeat

import numpy as np

from corymb.arrays import Bools, Ints, spans
from corymb.text.languages import LANGUAGE_BITS, LISTED
from corymb.text.runs import Runs, find_runs
from corymb.text.stems import fold_all, keys_of, roots_of, stem_all
from corymb.text.words import ACRONYMS, BREAK, RUN_END, STOP, kinds_of, split_words

FIELD_END = "\0"  # the word numbered 0
MAX_REMEMBERED = 400_000  # runs, in all languages together: about 130 MB

_SLOT_BITS = 20
_FEW = 100
_LONGEST_WORD = 64  # anything longer is encoded data


class Lexicon:
    """Numbers the spellings met in one language. Numbers depend on history; keys never do.

    Threads may share one: it only grows, and a run is published after its words.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        self.spellings = [FIELD_END]
        self.stems = [FIELD_END]
        self.keys: Ints = np.zeros(1, np.uint64)
        self.roots: Ints = np.zeros(1, np.uint64)
        self.kinds: Ints = np.full(1, BREAK, np.uint8)
        self.language_bits: Ints = np.zeros(1, np.uint64)  # where it is a function word
        self.is_foreign: Bools = np.zeros(1, bool)  # a function word, but not here
        self._word_numbers = {FIELD_END: 0, RUN_END: -1}

        self._count = 1  # of runs. Run 0 is empty, and stands in the free slots
        self._hashes: Ints = np.zeros(1, np.uint64)
        self._run_words: Ints = np.zeros(1, np.int32)
        self._run_bounds: Ints = np.array([0, 0, 1])
        self._slots = np.zeros(1 << _SLOT_BITS, np.int32)  # the first run with these high bits
        self._crowded: dict[int, int] = {}  # the later ones, by their hashes
        self._lock = threading.Lock()
        self._publish(find_runs(FIELD_END).hashes)

    def __len__(self) -> int:
        return self._count

    def read(self, text: str) -> Ints:
        """The numbers of the words in plain text."""
        runs = find_runs(text)
        numbers = self._slots.take(_slots_of(runs.hashes)).astype(np.intp)
        missed = (self._hashes.take(numbers) != runs.hashes).nonzero()[0]
        if len(missed):
            with self._lock:
                numbers[missed] = self._look_up(runs, missed)
        starts = self._run_bounds.take(numbers)
        return self._run_words.take(spans(starts, self._run_bounds[1:].take(numbers) - starts))

    def read_known(self, text: str) -> list[int] | None:
        """Like `read`, but quicker for a few words, and None unless all are plain and known."""
        words = text.split()
        if text.isascii() and "".join(words).isalnum() and self._word_numbers.keys() >= set(words):
            return [self._word_numbers[word] for word in words]
        return None

    def _look_up(self, runs: Runs, chosen: Ints) -> Ints:
        hashes = runs.hashes[chosen]
        if len(hashes) < _FEW and None not in (found := [*map(self._crowded.get, hashes.tolist())]):
            return np.array(found)
        hashes, inverse = np.unique(hashes, return_inverse=True)
        numbers = self._slots.take(_slots_of(hashes)).astype(np.intp)
        taken = ((numbers > 0) & (self._hashes.take(numbers) != hashes)).nonzero()[0]
        numbers[taken] = np.fromiter(map(self._crowded.get, hashes[taken].tolist(), repeat(0)), int)
        new = (numbers == 0).nonzero()[0]
        if len(new):
            examples = np.empty(len(hashes), np.intp)
            examples[inverse] = chosen
            texts = runs.texts(examples[new])
            is_word = np.fromiter(map(str.isalnum, texts), bool)
            is_word &= np.fromiter(map(str.isascii, texts), bool)
            new = np.concatenate([new[is_word], new[~is_word]])
            numbers[new] = len(self) + np.arange(len(new))
            words, others = (list(compress(texts, part.tolist())) for part in (is_word, ~is_word))
            self._learn_runs(words, others, hashes[new])
        return numbers[inverse]

    def _publish(self, hashes: Ints) -> None:
        """Numbers new runs. Each gets its slot if that is free."""
        numbers, slots = self._count + np.arange(len(hashes)), _slots_of(hashes)
        self._hashes = _extended(self._hashes, self._count, hashes)
        self._count += len(hashes)
        is_free = self._slots.take(slots) == 0
        self._slots[slots[is_free]] = numbers[is_free]
        left = self._slots.take(slots) != numbers
        self._crowded.update(zip(hashes[left].tolist(), numbers[left].tolist(), strict=True))

    def _learn_runs(self, plain: list[str], others: list[str], hashes: Ints) -> None:
        """Each of the `plain` runs is one word as it stands."""
        words = plain + split_words(others, self.language)
        numbers = np.fromiter(map(self._word_numbers.get, words, repeat(-2)), np.int32)
        unknown = numbers == -2
        if new := list(compress(words, unknown.tolist())):
            numbered = dict(zip(dict.fromkeys(new), count(len(self.spellings))))
            self._learn_words(list(numbered))
            self._word_numbers |= numbered
            numbers[unknown] = np.fromiter(map(numbered.__getitem__, new), np.int32)
        ends = np.concatenate(
            [np.arange(len(plain)) + 1, (numbers < 0).nonzero()[0] - np.arange(len(others))]
        )
        known = len(self)
        used = int(self._run_bounds[known])
        self._run_words = _extended(self._run_words, used, numbers[numbers >= 0])
        self._run_bounds = _extended(self._run_bounds, known + 1, used + ends)
        self._publish(hashes)

    def _learn_words(self, words: list[str]) -> None:
        readable = [word if len(word) <= _LONGEST_WORD else "" for word in words]
        folded = fold_all(readable, self.language)
        stems = stem_all(folded, self.language)
        keys = keys_of(stems)
        bits = np.fromiter(map(LANGUAGE_BITS.get, folded, repeat(0)), np.uint64)
        bits[list(compress(count(), map(ACRONYMS.__contains__, words)))] = 0
        kinds = kinds_of(folded)
        if self.language in LISTED:
            kinds[bits & 1 << LISTED.index(self.language) > 0] = STOP
        known = len(self.spellings)
        self.keys = _extended(self.keys, known, keys)
        self.roots = _extended(self.roots, known, roots_of(stems, keys))
        self.kinds = _extended(self.kinds, known, kinds)
        self.language_bits = _extended(self.language_bits, known, bits)
        self.is_foreign = _extended(self.is_foreign, known, (bits > 0) & (kinds != STOP))
        self.stems += stems
        self.spellings += words


def _slots_of(hashes: Ints) -> Ints:
    return (hashes >> 64 - _SLOT_BITS).view(np.int64)


def _extended(array: np.ndarray, used: int, values: np.ndarray) -> np.ndarray:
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

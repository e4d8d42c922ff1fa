"""Remembers what each run of characters means, so that known text costs one look-up a word."""

import threading
from collections import defaultdict
from itertools import compress, count, islice

import numpy as np

from corymb.arrays import Bools, Ints, extended, run_starts, spans
from corymb.text.languages import LANGUAGE_BITS, LISTED
from corymb.text.run_table import RunTable
from corymb.text.runs import Runs, find_runs
from corymb.text.stems import fold_all, keys_of, roots_of, stem_all
from corymb.text.words import ACRONYMS, BREAK, RUN_END, STOP, kinds_of, split_words

FIELD_END = "\0"  # the word numbered 0
MAX_REMEMBERED = 400_000  # runs, in all languages together: about 130 MB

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
        # A word gets its number at first sight, and is then learnt from the end of this table.
        self._word_numbers = defaultdict(count(1).__next__, {RUN_END: -1, FIELD_END: 0})

        self._runs = RunTable()
        self._run_words: Ints = np.zeros(1, np.int32)
        self._run_bounds: Ints = np.array([0, 0, 1])  # where each run's words begin
        self._runs.add(find_runs(FIELD_END).hashes)
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._runs)

    def read(self, text: str) -> Ints:
        """The numbers of the words in plain text."""
        runs = find_runs(text)
        numbers = self._runs.find(runs.hashes)
        if len(missed := (numbers == 0).nonzero()[0]):
            with self._lock:
                self._learn(runs, missed)
            numbers[missed] = self._runs.find(runs.hashes[missed])
        starts = self._run_bounds.take(numbers)
        return self._run_words.take(spans(starts, self._run_bounds[1:].take(numbers) - starts))

    def read_known(self, text: str) -> list[int] | None:
        """Like `read`, but quicker for a few words, and None unless all are plain and known."""
        words = text.split()
        known = len(self.spellings)
        numbers = [self._word_numbers.get(word, known) for word in words]
        is_plain = text.isascii() and "".join(words).isalnum()
        return numbers if is_plain and max(numbers) < known else None

    def _learn(self, runs: Runs, missed: Ints) -> None:
        missed = missed[runs.hashes[missed].argsort()]
        new = missed[run_starts(runs.hashes[missed])]
        new = new[self._runs.find(runs.hashes[new]) == 0]  # another thread may have been first
        plain, others, is_plain = runs.texts(new)
        self._learn_runs(plain, others)
        self._runs.add(runs.hashes[np.concatenate([new[is_plain], new[~is_plain]])])

    def _learn_runs(self, plain: list[str], others: list[str]) -> None:
        """Each of the `plain` runs is one word as it stands."""
        words = plain + split_words(others, self.language)
        numbers = np.fromiter(map(self._word_numbers.__getitem__, words), np.int32, len(words))
        if new := len(self._word_numbers) - 1 - len(self.spellings):
            self._learn_words(list(islice(reversed(self._word_numbers), new))[::-1])
        is_end = numbers < 0
        is_kept = ~is_end
        is_break = is_kept & (self.kinds.take(numbers) == BREAK)
        # A row of dashes is one break.
        is_kept[len(plain) + 1 :] &= ~(is_break[1:] & is_break[:-1])[len(plain) :]
        is_end[: len(plain)] = True
        used = int(self._run_bounds[len(self)])
        self._run_words = extended(self._run_words, used, numbers[is_kept])
        ends = used + is_kept.cumsum()[is_end]
        self._run_bounds = extended(self._run_bounds, len(self) + 1, ends)

    def _learn_words(self, words: list[str]) -> None:
        readable = words
        if max(map(len, words)) > _LONGEST_WORD:
            readable = [word if len(word) <= _LONGEST_WORD else "" for word in words]
        folded = fold_all(readable, self.language)
        stems = stem_all(folded, self.language)
        keys = keys_of(stems)
        bits = np.zeros(len(words), np.uint64)
        for at in compress(count(), map(LANGUAGE_BITS.__contains__, folded)):
            bits[at] = 0 if words[at] in ACRONYMS else LANGUAGE_BITS[folded[at]]
        kinds = kinds_of(folded)
        if self.language in LISTED:
            kinds[bits & 1 << LISTED.index(self.language) > 0] = STOP
        known = len(self.spellings)
        self.keys = extended(self.keys, known, keys)
        self.roots = extended(self.roots, known, roots_of(stems, keys))
        self.kinds = extended(self.kinds, known, kinds)
        self.language_bits = extended(self.language_bits, known, bits)
        self.is_foreign = extended(self.is_foreign, known, (bits > 0) & (kinds != STOP))
        self.stems[known:] = stems
        self.spellings += words


_lexicons: dict[str, Lexicon] = {}


def lexicon_for(language: str) -> Lexicon:
    """The shared lexicon. Work in progress keeps its own when a full one is replaced."""
    # An empty lexicon's table takes as much memory as ten thousand runs.
    if sum(len(lexicon) + 10_000 for lexicon in list(_lexicons.values())) > MAX_REMEMBERED:
        _lexicons.clear()
    return _lexicons.get(language) or _lexicons.setdefault(language, Lexicon(language))

"""Cuts text at spaces and plain punctuation, and hashes the runs between, all inside NumPy.

Making a Python string of every word would cost more than the rest of clustering together.
"""

import secrets
from typing import NamedTuple

import numpy as np

from corymb.arrays import Bools, Ints, spans

_SPACE, _LETTER, _MARK, _MARK_AT_END = range(4)
_CLASSES = bytes(
    _SPACE
    if chr(byte).isspace() and byte < 128
    else _MARK_AT_END
    if chr(byte) in ".,:"
    else _MARK
    if chr(byte) in '!"$%()*/;<=>?[\\]^`{|}~'
    else _LETTER
    for byte in range(256)
)
_IS_PLAIN = np.array([bytes([byte]).isalnum() or byte == ord("\n") for byte in range(256)])
_MASKS = np.array([256**length - 1 for length in range(9)], np.uint64)
# Secret, so that nobody can write a run that passes for another in a shared lexicon.
_SEED, _FIRST, _SECOND = np.array([secrets.randbits(64) | 1 for _ in range(3)], np.uint64)


class Runs(NamedTuple):
    data: bytes
    starts: Ints
    ends: Ints
    hashes: Ints

    def texts(self, chosen: Ints) -> tuple[list[str], list[str], Bools]:
        """The chosen runs of only ASCII letters and digits, the others, and which is which."""
        # The byte after each run becomes the separator.
        lengths = self.ends[chosen] - self.starts[chosen] + 1
        ends = lengths.cumsum()
        joined = np.frombuffer(self.data, np.uint8)[spans(self.starts[chosen], lengths)]
        joined[ends - 1] = ord("\n")
        is_plain = np.logical_and.reduceat(_IS_PLAIN.take(joined), ends - lengths)
        in_plain = is_plain.repeat(lengths)
        plain, others = (joined[part].tobytes().decode() for part in (in_plain, ~in_plain))
        return plain.split(), others.split("\n")[:-1], is_plain


def find_runs(text: str) -> Runs:
    data = b"  %b        " % text.encode(errors="replace")
    letters = np.frombuffer(data, np.uint8)
    classes = np.frombuffer(bytearray(data).translate(_CLASSES), np.uint8)
    # These stay inside "3.5" and "Node.js", and after initials, as in "U.S.".
    marks = (classes == _MARK_AT_END).nonzero()[0]
    initial = (letters.take(marks - 2) == ord(".")) & (letters.take(marks - 1) - ord("A") < 26)
    classes[marks] = _MARK - (initial | (classes[1:].take(marks) == _LETTER)).view(np.uint8)

    edges = (classes[1:] != classes[:-1]).nonzero()[0]
    edges += 1
    filled = (classes.take(edges) != _SPACE).nonzero()[0]
    starts, ends = edges.take(filled), edges[1:].take(filled)

    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    lengths = ends - starts
    hashes = _mixed(eights[starts] & _MASKS.take(lengths, mode="clip"), _SEED)
    longer = (lengths > 8).nonzero()[0]
    if len(longer):
        counts = (lengths[longer] - 1) >> 3
        offsets = 8 * spans(np.ones_like(counts), counts)
        masks = _MASKS.take(lengths[longer].repeat(counts) - offsets, mode="clip")
        parts = eights[starts[longer].repeat(counts) + offsets] & masks
        seeds = _mixed(offsets.astype(np.uint64), _SEED)
        hashes[longer] += np.add.reduceat(_mixed(parts, seeds), counts.cumsum() - counts)
    return Runs(data, starts, ends, hashes)


def _mixed(values: Ints, seeds: Ints) -> Ints:
    values ^= seeds
    values *= _FIRST
    values ^= values >> 32
    values *= _SECOND
    return values

"""A number tells a reader nothing without a word beside it."""

from corymb.labels.candidates import Phrase
from corymb.text.words import WORD

_SPELT = frozenset(
    "one two three four five six seven eight nine ten hundred thousand million billion".split()
)


def only_numbers(phrase: Phrase) -> bool:
    return WORD not in phrase.kinds or phrase.text.lower() in _SPELT

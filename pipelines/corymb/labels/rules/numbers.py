"""A number tells a reader nothing without a word beside it."""

from corymb.labels.candidates import Phrase
from corymb.text.words import WORD


def only_numbers(phrase: Phrase) -> bool:
    return WORD not in phrase.kinds

"""Reasons to refuse a label, one in each file, so that a poor label leads to one rule."""

from collections.abc import Callable

from corymb.labels.candidates import Phrase

Rule = Callable[[Phrase], bool]  # true for a phrase that may not be a label

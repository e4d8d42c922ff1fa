"""Half of a hyphenated word is no label."""

from corymb.labels.candidates import Phrase


def fragment(phrase: Phrase) -> bool:
    return phrase.words[0][0] == "-" or phrase.following.startswith("-")

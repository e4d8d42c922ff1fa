"""Maps the spellings of one word to one term."""

import re
import unicodedata

import Stemmer

from corymb.text.languages import STEMMED

_UNSTEMMED_LENGTH = 6  # where there is no stemmer, a word's start stands in for its stem
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_INITIALS = re.compile(r"(?:\w\.){2,}")
# Snowball would merge these with unrelated words.
_KEPT_WHOLE = {"en": frozenset({"ios", "aids", "windows", "mining", "animation", "animated"})}


def fold(word: str, language: str) -> str:
    """A word in lower case and one Unicode form, without the hyphens and dots that vary."""
    if language == "tr":
        word = word.replace("I", "ı").partition("'")[0]  # a name's endings follow an apostrophe
    if word.isascii():
        word = word.lower()
    else:
        word = unicodedata.normalize("NFKC", word).casefold().replace("i\u0307", "i")
    if word.isalpha():
        return word
    return word.replace(".", "") if _INITIALS.fullmatch(word) else word.replace("-", "")


def stem_all(folded: list[str], language: str) -> list[str]:
    stemmer = "sr" if language == "hr" else language
    if stemmer not in STEMMED:
        # Latin words in Chinese, Japanese, Korean or Thai text are mostly English.
        if language not in ("zh", "ja", "ko", "th"):
            return [word[:_UNSTEMMED_LENGTH] if word.isalpha() else word for word in folded]
        stemmer = "en"
    if stemmer == "en":
        folded = [word if word.isascii() else _without_accents(word) for word in folded]
    stems: list[str] = Stemmer.Stemmer(stemmer, 0).stemWords(folded)
    if language == "tr":
        return [stem.replace("ı", "i") for stem in stems]  # "I" in a foreign word is an "i"
    whole = _KEPT_WHOLE.get(language, ())
    return [
        word if word in whole else stem or word for word, stem in zip(folded, stems, strict=True)
    ]


def _without_accents(word: str) -> str:
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", word)))

"""Maps the spellings of one word to one term. Words come in lists, to be treated in one pass."""

import re
import unicodedata

import numpy as np
import Stemmer
from xxhash import xxh3_64_intdigest

from corymb.arrays import Ints
from corymb.text.languages import STEMMED

ROOT_LENGTH = 4
_UNSTEMMED_LENGTH = 6  # where there is no stemmer, a word's start stands in for its stem
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_INITIALS = re.compile(r"\n(?:\w\.){2,}(?=\n)")
_TURKISH_ENDING = re.compile("'.*")
# Particles that some nouns end in too, so they leave the stem and stay in the spelling.
_KOREAN_ENDING = re.compile("(?<=[가-힣]{2})[이가도로과]$")
# Snowball would merge these with unrelated words.
_KEPT_WHOLE = {word: word for word in ("aids", "animated", "animation", "ios", "mining", "windows")}


def fold_all(words: list[str], language: str) -> list[str]:
    """Words in lower case and one Unicode form, without the hyphens and dots that vary."""
    text = "\n".join(["", *words, ""])
    if language == "tr":
        text = _TURKISH_ENDING.sub("", text.replace("I", "ı"))
    text = unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i").replace("-", "")
    return _INITIALS.sub(lambda initials: initials[0].replace(".", ""), text).split("\n")[1:-1]


def stem_all(folded: list[str], language: str) -> list[str]:
    # Latin words in Chinese, Japanese, Korean or Thai text are mostly English.
    stemmer = {"hr": "sr", "zh": "en", "ja": "en", "ko": "en", "th": "en"}.get(language, language)
    if stemmer not in STEMMED:
        return [word[:_UNSTEMMED_LENGTH] if word.isalpha() else word for word in folded]
    if language == "ko":
        folded = [_KOREAN_ENDING.sub("", word) for word in folded]
    if stemmer == "en":
        folded = _without_accents(folded)
    stems: list[str] = Stemmer.Stemmer(stemmer, 0).stemWords(folded)
    if stemmer == "en":
        return list(map(_KEPT_WHOLE.get, folded, stems))
    if stemmer == "tr":
        stems = [stem.replace("ı", "i") for stem in stems]  # "I" in a foreign word is an "i"
    return [stem or word for word, stem in zip(folded, stems, strict=True)]


def keys_of(stems: list[str]) -> Ints:
    """A hash of each stem, the same in every process."""
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, stems)), np.uint64)


def roots_of(stems: list[str], keys: Ints) -> Ints:
    """Each stem's first letters, as a link would spell them, in UTF-16 packed into one number.

    Numbers and codes differ at their ends, so they keep their keys.
    """
    starts = np.array(_without_accents(stems), f"U{ROOT_LENGTH}")
    is_word = np.fromiter(map(str.isalpha, stems), bool)
    return np.where(is_word, starts.view(np.uint32).astype("<u2").view("<u8"), keys)


def _without_accents(words: list[str]) -> list[str]:
    if "".join(words).isascii():
        return words
    plain = list(words)
    for index in (~np.fromiter(map(str.isascii, words), bool)).nonzero()[0].tolist():
        apart = unicodedata.normalize("NFD", words[index])
        plain[index] = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", apart))
    return plain

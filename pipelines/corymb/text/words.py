"""Splits runs of characters into words, and tells what kind each is."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import regex

from corymb.arrays import Ints
from corymb.text.segmentation import is_unspaced

# Kinds of token. Those from SITE up are terms: they are counted.
BREAK = 0  # punctuation, which no phrase crosses
STOP = 1  # may stand inside a phrase
SITE = 2  # a host name or an address
NUMBER = 3
WORD = 4

BREAK_MARK = "."
# In capitals these are names, though some language has them as function words.
ACRONYMS = frozenset({"US", "U.S.", "IT", "WHO", "UN", "U.N.", "EU", "AI", "OS", "MIT"})

_TOKEN = regex.compile(
    r"""
    (?P<word>
        (?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++          # an e-mail address
      | (?:\p{Lu}\.){2,}+(?!\w)                               # U.S.
      | (?<![\w.])\.NET\b
      | (?:(?<=[\w+\#])-)?                                    # a compound's later part
        (?:\p{L}-(?=\w))?                                     # e-mail, B-52
        [\p{L}\p{N}]\w*+
        (?: ['&](?=\p{L})\w++                                 # isn't, AT&T
          | (?<=\d)[.,:](?=\d)\w++                            # 3.5
          | \.(?!\p{Lu}\p{Ll})(?<=\w\w\.)(?=\p{L}\w)\w++      # Node.js
          | (?<=\p{Lu})-\d\w*+                                # COVID-19
        )*+
        (?:(?<=\p{L})(?:\+\+|\#)(?![\p{L}+\#]))?              # C++, C#
      | &
    )
    | [^\w&\s]
    """,
    regex.VERBOSE,
)
_SITE = regex.compile(
    r"@|^www\.|(?<!^asp|^vb|^ado)\.(?:com|org|net|edu|gov|info|biz|(?:co|com|org|ac|gov)\.\w\w)$"
)
_ELISION = regex.compile(
    r"^(?:[cdjlmnst]|qu|jusqu|lorsqu|un|quest|(?:a|da|de|ne|su)ll)'(?=\w)", regex.IGNORECASE
)
_ELIDING = ("fr", "it", "ca")
_KOREAN_PARTICLE = regex.compile(
    r"(?<=\p{Hangul}{2})(?:에서는|에서|에게|에는|으로|부터|까지|[은는을를의에와])$"
)
_JAPANESE_ENDING = regex.compile(r"\p{Hiragana}{1,2}")
_TIDY = str.maketrans("’ʼ‐‑", "''--", "\u00ad\u200b\u200e\u200f\u2060\ufeff\u0640")


def split_words(runs: list[str], language: str) -> list[Sequence[str]]:
    """The words of each run, with BREAK_MARK for its punctuation.

    A word that a hyphen ties to the one before it keeps the hyphen: `-hold` in `breath-hold`.
    """
    return [(run,) if run.isalnum() and run.isascii() else _split(run, language) for run in runs]


def _split(run: str, language: str) -> list[str]:
    if not run.isascii():
        run = unicodedata.normalize("NFC", run).translate(_TIDY)
        if run.isalpha() and language != "ko":
            return [run]
    words = [word or BREAK_MARK for word in _TOKEN.findall(run)]
    if language in _ELIDING:
        return [part for word in words for part in _ELISION.sub(r"\g<0> ", word).split()]
    if language == "ko":
        return [part for word in words for part in _KOREAN_PARTICLE.sub(r" \g<0>", word).split()]
    return words


def kinds_of(folded: list[str]) -> Ints:
    """The kinds of words in lower case, apart from a language's list of function words."""
    return np.array(
        [WORD if word.isalpha() and word < "\u3041" else _kind(word) for word in folded], np.uint8
    )


def _kind(word: str) -> int:
    if word.isdigit():
        return NUMBER
    if word == BREAK_MARK:
        return BREAK
    if word == "&" or (not word.isascii() and _JAPANESE_ENDING.fullmatch(word)):
        return STOP
    if "." in word and _SITE.search(word):
        return SITE
    return WORD if any(map(str.isalpha, word)) else NUMBER


def join_words(words: Sequence[str]) -> str:
    """Writes words out again as they stood together."""
    text = words[0]
    for word in words[1:]:
        tied = word[0] == "-" or text[-1] == "'" or is_unspaced(word[0]) or is_unspaced(text[-1])
        text += word if tied else f" {word}"
    return bare(text)


def bare(text: str) -> str:
    """A word or phrase as it stands alone: with no leading hyphen, and no possessive at its end."""
    return text.lstrip("-").removesuffix("'s")

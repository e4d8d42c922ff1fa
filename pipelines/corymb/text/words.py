"""Splits runs of characters into words, and tells what kind each is."""

import re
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

RUN_END = "\n"
# In capitals these are names, though some language has them as function words.
ACRONYMS = frozenset({"US", "U.S.", "IT", "WHO", "UN", "U.N.", "EU", "AI", "OS", "MIT"})

_TOKEN = regex.compile(
    r"""
    (?P<word>
        \n
      | (?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++          # an e-mail address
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
_DOMAINS = frozenset("ac biz co com edu gov info net org".split())
_ELISION = regex.compile(
    r"(?<!\S)(?:[cdjlmnst]|qu|jusqu|lorsqu|un|quest|(?:a|da|de|ne|su)ll)'(?=\w)", regex.IGNORECASE
)
_ELIDING = ("fr", "it", "ca")
_KOREAN_PARTICLE = regex.compile(
    r"(?<=\p{Hangul}{2})(?:에서는|에서|에게|에는|으로|부터|까지|[은는을를의에와])(?!\S)"
)
_HIRAGANA = [chr(code) for code in (*range(0x3041, 0x3097), 0x309D, 0x309E)]
_JAPANESE_ENDINGS = frozenset(first + second for first in _HIRAGANA for second in ("", *_HIRAGANA))
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\u0640]")


def split_words(runs: list[str], language: str) -> list[str]:
    """The words of each run, then RUN_END. Punctuation is an empty word.

    A word that a hyphen ties to the one before it keeps the hyphen: `-hold` in `breath-hold`.
    """
    text = RUN_END.join([*runs, ""])
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        text = text.replace("’", "'").replace("ʼ", "'").replace("‐", "-").replace("‑", "-")
    words = _TOKEN.findall(text)
    if language in _ELIDING:
        return _ELISION.sub(r"\g<0> ", " ".join(words)).split(" ") if words else []
    if language == "ko":
        return _KOREAN_PARTICLE.sub(r" \g<0>", " ".join(words)).split(" ") if words else []
    return words


def kinds_of(folded: list[str]) -> Ints:
    """The kinds of words in lower case, apart from a language's list of function words."""
    kinds = np.full(len(folded), WORD, np.uint8)
    is_word = np.fromiter(map(str.isalpha, folded), bool, len(folded))
    others = (~is_word).nonzero()[0]
    kinds[others] = [_kind(folded[at]) for at in others.tolist()]
    if max(folded) >= "\u3041":
        kinds[np.fromiter(map(_JAPANESE_ENDINGS.__contains__, folded), bool)] = STOP
    return kinds


def _kind(word: str) -> int:
    if word.isdigit():
        return NUMBER
    if not word:
        return BREAK
    if word == "&":
        return STOP
    if "@" in word or ("." in word and _is_host(word)):
        return SITE
    return WORD if word.islower() or any(map(str.isalpha, word)) else NUMBER


def _is_host(word: str) -> bool:
    if word in (".net", "ado.net", "asp.net", "vb.net"):
        return False
    return word.startswith("www.") or not _DOMAINS.isdisjoint(word.split(".")[1:])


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

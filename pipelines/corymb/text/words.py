"""Splits the text between two spaces into words, and tells what kind each is."""

import unicodedata
from collections.abc import Sequence

import regex

from corymb.text.segmentation import is_unspaced

# Kinds of token. Those from SITE up are terms: they are counted.
BREAK = 0  # punctuation, which no phrase crosses
STOP = 1  # may stand inside a phrase
SITE = 2  # a host name or an address
NUMBER = 3
WORD = 4

BREAK_MARK = "."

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
    | [^\w&]
    """,
    regex.VERBOSE,
)
_LINK = regex.compile(r"(?:https?|ftp)://.*", regex.IGNORECASE)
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
_TIDY = str.maketrans("’ʼ‐‑", "''--", "\u00ad\u200b\u200e\u200f\u2060\ufeff\u0640")


def split_words(chunk: str, language: str) -> list[str]:
    """The words of a run of non-space characters, with BREAK_MARK for its punctuation.

    A word that a hyphen ties to the one before it keeps the hyphen: `-hold` in `breath-hold`.
    """
    if not chunk.isascii():
        chunk = unicodedata.normalize("NFC", chunk).translate(_TIDY)
    if "://" in chunk:
        chunk = _LINK.sub(BREAK_MARK, chunk)
    words = [word or BREAK_MARK for word in _TOKEN.findall(chunk)]
    if language in _ELIDING:
        return [part for word in words for part in _ELISION.sub(r"\g<0> ", word).split()]
    if language == "ko":
        return [part for word in words for part in _KOREAN_PARTICLE.sub(r" \g<0>", word).split()]
    return words


def kind_of(folded: str) -> int:
    """The kind of a word in lower case that is no function word."""
    if folded.isalpha():
        return WORD
    if folded == BREAK_MARK:
        return BREAK
    if folded == "&":
        return STOP
    if _SITE.search(folded):
        return SITE
    return WORD if any(map(str.isalpha, folded)) else NUMBER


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

"""Puts spaces between the words of scripts that are written without them."""

import re
import unicodedata
from itertools import compress, count
from operator import not_

_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u3005\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f"  # kana
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"  # Han
)
_CHARACTER = re.compile(f"[{_UNSPACED}]")
_OTHER_BYTES = bytes([*range(0xE0), 0xE2])  # no such character starts with these in UTF-8
_RUN = re.compile(f"([{_UNSPACED}]+)")


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and _CHARACTER.match(character) is not None


def has_unspaced(text: str) -> bool:
    # A byte filter first: most text that is not ASCII has only accents and curly quotes.
    if text.isascii() or not text.encode(errors="ignore").translate(None, _OTHER_BYTES):
        return False
    return _CHARACTER.search(text) is not None


def segment(text: str) -> str:
    """Treats only the stretches between NULs that need it, since often few do."""
    if not has_unspaced(text):
        return text
    pieces = text.split("\0")
    chosen = list(compress(count(), map(not_, map(str.isascii, pieces))))
    done = _segment("\0".join([pieces[at] for at in chosen])).split("\0")
    for at, piece in zip(chosen, done, strict=True):
        pieces[at] = piece
    return "\0".join(pieces)


def _segment(text: str) -> str:
    from icu4py.breakers import WordBreaker

    parts = _RUN.split(unicodedata.normalize("NFC", text))
    # ICU picks its dictionary by script, whatever the locale. One call serves all the runs.
    runs = " ".join(WordBreaker("\n".join(parts[1::2]), "en")).split("\n")
    parts[1::2] = [f" {run} " for run in runs]
    # In these scripts a space ends a phrase.
    parts[2:-1:2] = [" . " if between.isspace() else between for between in parts[2:-1:2]]
    return "".join(parts)

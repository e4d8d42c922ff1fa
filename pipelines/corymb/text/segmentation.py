"""Puts spaces between the words of scripts that are written without them."""

import re
import unicodedata

_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u3005\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f"  # kana
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"  # Han
)
_CHARACTER = re.compile(f"[{_UNSPACED}]")
_RUN = re.compile(f"([{_UNSPACED}]+)")


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and _CHARACTER.match(character) is not None


def segment(text: str) -> str:
    if text.isascii() or not _CHARACTER.search(text):
        return text
    from icu4py.breakers import WordBreaker

    parts = _RUN.split(unicodedata.normalize("NFC", text))
    # ICU picks its dictionary by script, whatever the locale. One call serves all the runs.
    runs = " ".join(WordBreaker("\n".join(parts[1::2]), "en")).split("\n")
    parts[1::2] = [f" {run} " for run in runs]
    # In these scripts a space ends a phrase.
    parts[2:-1:2] = [" . " if between.isspace() else between for between in parts[2:-1:2]]
    return "".join(parts)

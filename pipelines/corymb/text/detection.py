"""Tells the main language of a whole input. One short title is too little to go by."""

import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from heapq import nsmallest
from typing import Any

import numpy as np
import regex

from corymb.documents import Document
from corymb.text.foreign import in_languages
from corymb.text.languages import CODES, FUNCTION_WORDS, LANGUAGE_BITS, LISTED, language_code
from corymb.text.markup import strip_markup

_SAMPLE_DOCUMENTS = 100
_SAMPLE_CHARACTERS = 8000
_SCRIPTS = {
    "ja": regex.compile(r"[\p{Hiragana}\p{Katakana}]+"),
    "zh": regex.compile(r"\p{Han}+"),
    "ko": regex.compile(r"\p{Hangul}+"),
    "th": regex.compile(r"\p{Thai}+"),
}
_ANY_SCRIPT = regex.compile(r"[\u0e00-\u0e7f\u3040-\ud7af]+")


def detect_language(documents: Sequence[Document]) -> str:
    """Scripts and function words settle most inputs at once. A model reads the rest."""
    texts = _sample(documents)
    is_many = len(texts) > _SAMPLE_DOCUMENTS // 2  # then a quarter is usually enough
    if is_many and (language := _by_signs(_excerpts(texts[::4], _SAMPLE_CHARACTERS // 4))):
        return language
    sample = _excerpts(texts, _SAMPLE_CHARACTERS)
    return _by_signs(sample) or _by_plainness(sample) or _by_model(sample)


def _sample(documents: Sequence[Document]) -> list[str]:
    """The same texts for any order of the documents. Copies count once."""
    if len(documents) > 20 * _SAMPLE_DOCUMENTS:  # those of middling length are cheap to pick
        sizes = np.array([len(d.title) + len(d.text) for d in documents])
        shares = [0.5, 0.5 + 500 / len(sizes)]
        low, high = np.quantile(sizes[sizes >= min(sizes.max(), 1)], shares, method="lower")
        middling = np.flatnonzero((sizes >= low) & (sizes <= high))
        documents = [documents[at] for at in middling.tolist()]
    texts = {d.text if len(d.text) > len(d.title) else d.title for d in documents}
    if len(texts) > _SAMPLE_DOCUMENTS:
        return nsmallest(_SAMPLE_DOCUMENTS, texts, key=_shuffled)
    return sorted(texts)


def _excerpts(texts: list[str], characters: int) -> str:
    length = characters // max(1, len(texts))
    plain = strip_markup("\0".join([text[: 5 * length] for text in texts])).split("\0")
    return " ".join([text.lstrip()[:length] for text in plain])


def _by_signs(sample: str) -> str | None:
    return _by_script(sample) or _by_function_words(sample)


def _shuffled(text: str) -> tuple[int, str]:
    return zlib.crc32(text[:200].encode(errors="replace")), text


def _by_script(sample: str) -> str | None:
    if len(sample.encode(errors="ignore")) < 1.4 * len(sample):  # these scripts take three bytes
        return None
    written = "".join(_ANY_SCRIPT.findall(sample))
    if len(written) <= 0.2 * len(sample):
        return None
    sizes = {code: sum(map(len, script.findall(written))) for code, script in _SCRIPTS.items()}
    sizes["ja"] *= 10  # Japanese headlines are mostly Han characters
    return max(sizes, key=sizes.__getitem__)


def _by_function_words(sample: str) -> str | None:
    words = sample.lower().split()
    counts = Counter(filter(LANGUAGE_BITS.__contains__, words))
    bits = np.fromiter(map(LANGUAGE_BITS.__getitem__, counts), np.uint64)
    # Many different function words are better evidence than one that is repeated.
    votes = np.sqrt([*counts.values()]) @ in_languages(bits)
    *_, next_most, most = sorted(votes.tolist())
    is_clear = most >= max(2, 0.6 * len(words) ** 0.5, 1.5 * next_most)
    return LISTED[votes.argmax()] if is_clear else None


def _by_plainness(sample: str) -> str | None:
    """A few plain words, such as tags or keywords, would tell a model nothing."""
    words = sample.lower().split()
    foreign = (LANGUAGE_BITS.keys() & words) - FUNCTION_WORDS["en"]
    accents = len(sample) - len(sample.encode("ascii", "ignore"))
    return (
        "en"
        if len(words) < 100 and len(foreign) < 2 and accents <= 2 + len(sample) // 100
        else None
    )


def _by_model(sample: str) -> str:
    code, confidence = language_model().classify(sample.lower().encode(errors="replace"))
    if code not in CODES or (sample.isascii() and confidence < 0.9):
        return "en"
    return language_code(code)


@cache
def language_model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

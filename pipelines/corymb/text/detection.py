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
from corymb.text.languages import CODES, FUNCTION_WORDS, LANGUAGE_BITS, language_code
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
_LANGUAGES_OF = {
    word: [code for code, words in FUNCTION_WORDS.items() if word in words]
    for word in LANGUAGE_BITS
}


def detect_language(documents: Sequence[Document]) -> str:
    """Scripts and function words settle most inputs at once. A model reads the rest."""
    sample = _sample(documents)
    return _by_script(sample) or _by_function_words(sample) or _by_model(sample)


def _sample(documents: Sequence[Document]) -> str:
    """The same text for any order of the documents."""
    length = _SAMPLE_CHARACTERS // max(1, min(len(documents), _SAMPLE_DOCUMENTS))
    if len(documents) > 20 * _SAMPLE_DOCUMENTS:  # those of middling length are cheap to pick
        sizes = np.array([len(d.title) + len(d.text) for d in documents])
        low, high = np.quantile(
            sizes[sizes >= min(sizes.max(), 1)], [0.5, 0.5 + 500 / len(sizes)], method="lower"
        )
        middling = np.flatnonzero((sizes >= low) & (sizes <= high))
        documents = [documents[at] for at in middling.tolist()]
    texts = {(d.text if len(d.text) > len(d.title) else d.title)[: 5 * length] for d in documents}
    if len(texts) > _SAMPLE_DOCUMENTS:
        texts = set(nsmallest(_SAMPLE_DOCUMENTS, texts, key=_shuffled))
    plain = strip_markup("\0".join(sorted(texts))).split("\0")
    return " ".join([text.lstrip()[:length] for text in plain])


def _shuffled(text: str) -> tuple[int, str]:
    return zlib.crc32(text.encode(errors="replace")), text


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
    votes = dict.fromkeys(FUNCTION_WORDS, 0.0)
    for word, count in Counter(filter(LANGUAGE_BITS.__contains__, words)).items():
        # Many different function words are better evidence than one that is repeated.
        for code in _LANGUAGES_OF[word]:
            votes[code] += count**0.5
    (best, most), (_, next_most) = sorted(votes.items(), key=lambda v: (-round(v[1], 6), v[0]))[:2]
    if most >= max(2, 0.6 * len(words) ** 0.5) and most >= 1.5 * next_most:
        return best
    # A few plain words, such as tags or keywords, tell a model nothing either.
    plain = len(sample) - len(sample.encode("ascii", "ignore")) <= 2 + len(sample) // 100
    return "en" if len(words) < 100 and plain and most <= votes["en"] + 1 else None


def _by_model(sample: str) -> str:
    code, confidence = language_model().classify(sample.lower().encode(errors="replace"))
    if code not in CODES or (sample.isascii() and confidence < 0.9):
        return "en"
    return language_code(code)


@cache
def language_model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

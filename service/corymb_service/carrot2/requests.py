"""Reads a clustering request, and refuses a bad one as Carrot2 does and in its order."""

import re
from typing import Any, NamedTuple

from corymb.documents import Document, layout_of
from corymb.errors import InputError, LimitError
from corymb_service.carrot2.parameters import ALGORITHMS, checked
from corymb_service.codec import decode

LANGUAGES = dict(
    pair.split(":")
    for pair in (
        "Arabic:ar Armenian:hy Brazilian:pt Bulgarian:bg Chinese-Simplified:zh "
        "Chinese-Traditional:zh Croatian:hr Czech:cs Danish:da Dutch:nl English:en Estonian:et "
        "Finnish:fi French:fr Galician:gl German:de Greek:el Hindi:hi Hungarian:hu Indonesian:id "
        "Irish:ga Italian:it Japanese:ja Korean:ko Latvian:lv Lithuanian:lt Norwegian:no Polish:pl "
        "Portuguese:pt Romanian:ro Russian:ru Spanish:es Swedish:sv Thai:th Turkish:tr"
    ).split()
)
TEMPLATES = {
    "frontend-default": {"language": "English", "algorithm": "Lingo"},
    "lingo": {"language": "English", "algorithm": "Lingo"},
    "stc": {"language": "English", "algorithm": "STC"},
    "bkmeans": {"language": "English", "algorithm": "Bisecting K-Means"},
}

_KEYS = {"algorithm": str, "language": str, "parameters": dict, "documents": list}
_STRING_OR_COMMENT = re.compile(rb'("(?:[^"\\]++|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_UNPARSED = "Could not parse request body."


class Request(NamedTuple):
    algorithm: str
    language: str  # its ISO 639-1 code
    parameters: dict[str, Any]
    documents: list[Document]


def read_request(body: bytes, template: str | None) -> Request:
    if template is not None and template not in TEMPLATES:
        raise InputError(f"Template not available: {template}")
    given: dict[str, Any] = TEMPLATES.get(template or "", {}) | _parsed(body)
    documents = [_document(*numbered) for numbered in enumerate(given.get("documents", ()))]
    if (algorithm := given.get("algorithm")) is None:
        raise InputError("Algorithm must not be empty.")
    if algorithm not in ALGORITHMS:
        raise InputError(f"Algorithm not available: {algorithm}")
    parameters = checked(given.get("parameters", {}), ALGORITHMS[algorithm])
    if (language := given.get("language")) is None:
        raise InputError("Clustering language must not be empty.")
    if language not in LANGUAGES:
        raise InputError(f"Language not available: {language}")
    return Request(algorithm, LANGUAGES[language], parameters, documents)


def _parsed(body: bytes) -> dict[str, Any]:
    try:
        try:
            given = decode(body)
        except InputError:
            given = decode(_STRING_OR_COMMENT.sub(lambda found: found[1] or b" ", body))
    except LimitError:
        raise
    except InputError:
        raise InputError(_UNPARSED) from None
    if not isinstance(given, dict) or not all(
        key in _KEYS and (value is None or isinstance(value, _KEYS[key]))
        for key, value in given.items()
    ):
        raise InputError(_UNPARSED)
    return {key: value for key, value in given.items() if value is not None}


def _document(position: int, fields: Any) -> Document:
    """Every field is text to cluster, whatever its name."""
    if not isinstance(fields, dict):
        raise InputError(_UNPARSED)
    titles = layout_of(tuple(fields)).title
    title: list[str] = []
    text: list[str] = []
    for name, value in sorted(fields.items()):
        (title if name in titles else text).extend(
            value if isinstance(value, list) else [] if value is None else [value]
        )
    try:
        return Document(position, "\n\n".join(title), "\n\n".join(text))
    except TypeError:
        raise InputError(_UNPARSED) from None

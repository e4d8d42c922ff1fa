"""The raw responses of search engines."""

import json
import re
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, NoReturn

from corymb.errors import InputError
from corymb.readers.hits import Hit, as_rows
from corymb.readers.records import Records

# Where other programs keep a plain list of documents: SearXNG, Carrot2 and news APIs among them.
_LISTS = ("documents", "results", "articles", "items", "docs", "records", "data")
_QUERY_SYNTAX = re.compile(
    r"""\{![^{}]*\} | [\[{][^\s\[{]++\ TO\ [^\s\]}]++[\]}]  # local parameters; a range
    | (?<!\S)(?:-|NOT\ )(?:[\w.]+:)?(?:"[^"]*"|\S+)  # what must not match
    | (?<![\w.])[\w.*]+:(?!\ ) | [\^~][\d.]* | \b(?:AND|OR)\b | [()"*\\] | (?<!\S)\+""",
    re.VERBOSE,
)


class Page(NamedTuple):
    hits: list[Hit]
    query: Any = None


def from_response(value: Any) -> Records | None:
    """The hits and the query of a parsed response. None if `value` is no response."""
    if not isinstance(value, Mapping):
        return None
    try:
        searches = value.get("responses") or value.get("results")
        if isinstance(searches, list) and searches and _is_search(searches[0]):
            pages = [_page(search) or _malformed() for search in searches]
        elif page := _page(value):
            pages = [page]
        else:
            return _plain_list(value)
        queries = {_words(page.query) for page in pages}
        rows = as_rows([hit for page in pages for hit in page.hits])
    except (AttributeError, LookupError, TypeError):
        _malformed()
    # A caller may add `query` to a response that has none.
    query = queries.pop() if len(queries) == 1 else None
    return Records(rows, query or _words(value.get("query")))


def _malformed() -> NoReturn:
    raise InputError("This looks like a search engine's response, but its hits are malformed.")


def _is_search(value: Any) -> bool:
    """Whether a list's item is a whole response, as in a multi-search."""
    return isinstance(value, Mapping) and (
        isinstance(value.get("hits", value.get("grouped_hits")), list | Mapping)
        or _failure(value) is not None
    )


def _page(response: Mapping[str, Any]) -> Page | None:
    if (failure := _failure(response)) is not None:
        raise InputError(f"The search engine answered with an error: {str(failure)[:500]}")
    hits = response.get("hits")
    if isinstance(hits, Mapping):
        return Page([_elasticsearch_hit(hit) for hit in hits["hits"]])
    if "grouped_hits" in response or (isinstance(hits, list) and _is_typesense(response)):
        groups = response.get("grouped_hits", [response])
        found = [_typesense_hit(hit) for group in groups for hit in group["hits"]]
        return Page(found, response.get("request_params", {}).get("q"))
    if isinstance(hits, list):
        return Page(_meilisearch_hits(hits, response.get("indexUid")), response.get("query"))
    body = response.get("response")
    if "responseHeader" in response or (isinstance(body, Mapping) and "docs" in body):
        return _solr_page(response)
    return None


def _failure(response: Mapping[str, Any]) -> Any:
    error = response.get("error")
    if error and response.keys() <= {"error", "status", "code", "responseHeader"}:
        if isinstance(error, Mapping):
            cause = (error.get("root_cause") or [error])[0]
            return cause.get("reason") or cause.get("msg") or reprlib.repr(error)
        return error
    if response.keys() in ({"message"}, {"message", "code", "type", "link"}):
        return response["message"]
    return None


def _plain_list(response: Mapping[str, Any]) -> Records | None:
    lists = [response[key] for key in _LISTS if isinstance(response.get(key), list)]
    if not lists:
        return None
    return Records(next(filter(None, lists), []), _words(response.get("query")))


def _words(query: Any) -> str | None:
    """A query's words, without the engine's operators."""
    if not isinstance(query, str):
        return None
    return " ".join(_QUERY_SYNTAX.sub(" ", query[:2000]).split()) or None


def _elasticsearch_hit(hit: Mapping[str, Any]) -> Hit:
    stored = [hit.get("_source") or {}, hit.get("fields") or {}]
    return Hit(hit.get("_id"), stored, hit.get("highlight") or {}, hit.get("_index"))


def _is_typesense(response: Mapping[str, Any]) -> bool:
    return "found" in response or any(
        isinstance(hit.get("document"), Mapping) and "text_match" in hit
        for hit in response["hits"][:1]
    )


def _typesense_hit(hit: Mapping[str, Any]) -> Hit:
    marked = dict(_typesense_snippets(hit.get("highlight") or {})) or {
        mark["field"]: mark.get("snippets") or mark.get("snippet")
        for mark in hit.get("highlights") or ()
    }
    return Hit(hit["document"].get("id"), [hit["document"]], marked)


def _typesense_snippets(marks: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, mark in marks.items():
        parts = mark if isinstance(mark, list) else [mark]
        if snippets := [p["snippet"] for p in parts if isinstance(p, Mapping) and "snippet" in p]:
            yield name, snippets


def _meilisearch_hits(hits: list[Any], index: Any) -> list[Hit]:
    # The response does not name the primary key. Meilisearch itself infers it from this ending.
    names = [name for hit in hits[:1] for name in hit if name.lower().endswith("id")][:20]
    keys = [name for name in names if len({str(hit.get(name)) for hit in hits}) == len(hits)]
    key = "id" if "id" in names or len(keys) != 1 else keys[0]
    return [
        Hit(
            hit.get(key),
            [{name: value for name, value in hit.items() if not name.startswith("_")}],
            hit.get("_formatted") or {},
            hit.get("_federation", {}).get("indexUid", index),
        )
        for hit in hits
    ]


def _solr_page(response: Mapping[str, Any]) -> Page:
    if "grouped" in response:
        grouping: Any = next(iter(response["grouped"].values()), {})
        docs = [
            doc for group in grouping.get("groups", [grouping]) for doc in group["doclist"]["docs"]
        ]
    else:
        docs = response["response"]["docs"]
    marks = response.get("highlighting") or {}
    # Highlights are keyed by the schema's unique key, which is the only clue to its name.
    names = ["id", *(name for doc in docs[:1] for name in doc)][:200]
    keys = (n for n in names if all(n in doc and str(doc[n]) in marks for doc in docs))
    key = next(keys, "id")
    hits = [Hit(doc.get(key), [doc], marks.get(str(doc.get(key)), {})) for doc in docs]
    return Page(hits, _solr_query(response.get("responseHeader", {}).get("params", {})))


def _solr_query(parameters: Mapping[str, Any]) -> Any:
    if "q" in parameters:
        return parameters["q"]
    try:
        request = json.loads(parameters.get("json", "{}"))
    except (ValueError, RecursionError):  # Solr also takes looser JSON; the query is only a hint
        return None
    return request.get("query") or request.get("params", {}).get("q")

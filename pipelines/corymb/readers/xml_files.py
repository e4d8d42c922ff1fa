"""Carrot2's XML, Solr's XML responses, and feeds."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from corymb.errors import LimitError
from corymb.readers import feeds
from corymb.readers.engines import from_response
from corymb.readers.hits import MAX_NESTING
from corymb.readers.opml import is_opml
from corymb.readers.source import Numbered, Source

_SOLR_VALUES = {"int": int, "long": int, "float": float, "double": float}


def read_xml(source: Source, start: str) -> Numbered:
    if feeds.is_xml_feed(start):
        with source.text() as text, source.blamed():
            feed = feeds.read_xml_feed(text.read())
        yield from enumerate(feed.records(source.name, source.feed_ids), 1)
    elif is_opml(start):
        raise source.error("this is an OPML list of feeds. `corymb news` fetches their articles.")
    else:
        yield from enumerate(_records(source), 1)
    source.unit = "item"


def _records(source: Source) -> Iterator[Any]:
    for depth, element in _finished_elements(source):
        name = _name(element)
        if depth == 1 and name == "query":
            source.query = _text(element) or None
        elif depth == 1 and name == "document":
            yield _carrot2_document(element)
            element.clear()
        elif depth == 0 and name == "response":
            with source.blamed():
                found = from_response(_solr_value(element))
            if found is None:
                raise source.error("this <response> is not Solr's.")
            source.query = found.query
            yield from found


def _finished_elements(source: Source) -> Iterator[tuple[int, Element]]:
    depth = 0
    try:
        with source.text() as text:
            for event, element in iterparse(text, ("start", "end")):
                depth += 1 if event == "start" else -1
                if event == "end":
                    yield depth, element
                elif depth > MAX_NESTING:
                    cause = f"the XML is nested past the limit of {MAX_NESTING} levels."
                    raise source.error(cause, kind=LimitError)
                elif depth == 1 and _name(element) not in ("searchresult", "response"):
                    raise source.error(
                        f"the XML starts with <{_name(element)}>. It can be Carrot2's "
                        "<searchresult>, Solr's <response> or a feed."
                    )
    except DefusedXmlException:
        raise source.error("XML entities are not allowed.", kind=LimitError) from None
    except ParseError as error:
        cause = (
            f"this is not valid XML: {ErrorString(error.code)} at column {error.position[1] + 1}."
        )
        raise source.error(cause, error.position[0]) from None


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _carrot2_document(element: Element) -> dict[str, Any]:
    found: dict[str, list[Any]] = {"id": [element.get("id")]} if "id" in element.attrib else {}
    for child in element:
        if _name(child) == "field" and "key" in child.attrib:
            values = [value.get("value", _text(value)) for value in child]
            found.setdefault(child.attrib["key"], []).extend(values)
        else:
            found.setdefault(_name(child), []).append(_text(child))
    return {name: values[0] if len(values) == 1 else values for name, values in found.items()}


def _solr_value(element: Element) -> Any:
    """What the element would be in Solr's JSON."""
    if element.tag == "result":
        return {"docs": [_solr_value(child) for child in element]}
    if element.tag == "arr":
        return [_solr_value(child) for child in element]
    if element.tag in ("response", "lst", "doc"):
        return {child.get("name", child.tag): _solr_value(child) for child in element}
    try:
        return _SOLR_VALUES.get(element.tag, str)(_text(element))
    except ValueError:
        return _text(element)

"""Removes HTML from text, and leaves plain text with angle brackets whole."""

import html
import re

_INLINE = frozenset(
    "a abbr b big cite code del em font i ins kbd mark s small span strike strong sub sup tt u "
    "wbr".split()
)
_BLOCK = frozenset(
    "article aside blockquote body br center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 "
    "h6 head header hr html img li main nav ol p pre section table tbody td th thead title tr "
    "ul".split()
)
_UNCLOSED = frozenset("br dd dt hr li p td th tr wbr".split())  # HTML needs no end tag for these

# No pattern crosses a NUL, so that many texts can be joined by one and stripped at once.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});")
_HIDDEN = re.compile(
    r"<(?:(script|style)\b[^<>\0]*+>(?:(?!<\1)[^\0])*?</\1\s*>|!--(?:(?!<!--)[^\0])*?-->"
    r"|(?:!doctype|\?xml)[^<>\0]*+>|!\[CDATA\[)",
    re.IGNORECASE,
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # as in a terminal's log
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(\s[^<>\0]*+|/)?>")


def strip_markup(text: str) -> str:
    """Decodes entities, escaped twice too. Tags that end a line leave a blank line."""
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    if "<" in text:
        text = _TAG.sub(_replace_tag, _HIDDEN.sub(" ", text))
    return text


def _replace_tag(tag: re.Match[str]) -> str:
    closing, name, rest = tag.groups("")
    lowered = name.lower() if name.isupper() else name  # `List<Table>` holds no tag
    if rest.strip(" /") and "=" not in rest:
        return tag[0]  # as in `a<b and c>d`
    if not closing and not rest and _is_text(tag, lowered):
        return tag[0]
    return "" if lowered in _INLINE else "\n\n"


def _is_text(tag: re.Match[str], name: str) -> bool:
    """Whether a bare tag belongs to the text, as in `List<String>` or "Why <table> is back"."""
    text, (start, end) = tag.string, tag.span()
    is_html = name in _INLINE or name in _BLOCK
    stands_apart = text[start - 1 : start] in " \0" and text[end : end + 1] in " ,.:;?!"
    if is_html and (name in _UNCLOSED or not stands_apart):
        return False
    return ("</" if is_html else f"</{tag[2]}>") not in text[end : end + 2000].partition("\0")[0]


def excerpt(text: str, characters: int) -> str:
    """The start of a text on one line, without markup, and cut between words."""
    line = " ".join(strip_markup(text[: 20 * characters]).split())
    if len(line) <= characters:
        return line
    return f"{line[:characters].rpartition(' ')[0] or line[: characters - 1]}…"

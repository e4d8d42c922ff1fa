"""Puts a result, its documents and the components that draw them into one file."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from corymb.documents import Document
from corymb.report.preview import previews

ASSETS = Path(__file__).with_name("assets")
NOTEBOOK_DOCUMENTS = 2000  # a notebook saves every output, so a large result shows a sample
NOTEBOOK_LINES = 100

_RELATIVE_IMPORT = re.compile(r'(?<= from ")\./')
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; base-uri 'none'; form-action 'none'; \
require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style nonce="{nonce}">{style}</style>
<body class="report">
<h1 dir="auto">{title}</h1>
<noscript><pre>{outline}</pre></noscript>
<script type="application/json" id="data">{data}</script>
<script type="importmap" nonce="{nonce}">{modules}</script>
<script type="module" nonce="{nonce}">import "corymb/report.js";</script>
</html>
"""
_FRAME = """<iframe title="Groups" style="width: 100%; height: 560px; border: 0" \
sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox" srcdoc="{page}"></iframe>
<details><summary>As text</summary><pre>{outline}</pre></details>
"""


def page(result: Mapping[str, Any], documents: Sequence[Document], title: str, outline: str) -> str:
    """A report that needs no other file and no network. `outline` shows where scripts are off."""
    data = json.dumps({"result": result, "documents": previews(documents)}, default=str)
    return _PAGE.format(
        # No document can hold the hash of a text that it is part of.
        nonce=hashlib.sha256(data.encode()).hexdigest(),
        title=_as_text(title),
        outline=_as_text(outline),
        data=data.replace("<", "\\u003c"),
        style=_style(),
        modules=_import_map(),
    )


def frame(result: Mapping[str, Any], documents: Sequence[Document], outline: str) -> str:
    """The report for a notebook, in a frame that cannot reach the notebook's own page."""
    if len(documents) > NOTEBOOK_DOCUMENTS:
        kept = _sample(result)
        documents = [document for document in documents if document.id in kept]
    outline = "\n".join(outline.split("\n")[:NOTEBOOK_LINES])
    return _FRAME.format(
        page=escape(page(result, documents, "Groups", "")), outline=_as_text(outline)
    )


def _sample(result: Mapping[str, Any]) -> set[Any]:
    """The ids of each group's most typical document and first few, and of some in no group."""
    groups = list(result["clusters"])
    for group in groups:
        groups.extend(group["children"])
    share = NOTEBOOK_DOCUMENTS // (len(groups) + 1)
    chosen = ([group["representative"], *group["documents"][:share]] for group in groups)
    return set(result["unclustered"][:share]).union(*chosen)


def _as_text(text: str) -> str:
    return escape(text.encode(errors="replace").decode())


@cache
def _style() -> str:
    return "".join(path.read_text("utf-8") for path in sorted(ASSETS.glob("*.css")))


@cache
def _import_map() -> str:
    """The modules as data URLs. Those have no folder, so their imports go by name."""
    modules = {}
    for path in sorted(ASSETS.rglob("*.js")):
        source = _RELATIVE_IMPORT.sub("corymb/", path.read_text("utf-8"))
        address = f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
        modules[f"corymb/{path.relative_to(ASSETS).as_posix()}"] = address
    return json.dumps({"imports": modules})

"""Loads and compiles all that a request could otherwise wait for."""

from importlib import import_module

import corymb
from corymb.documents import Document
from corymb.tasks.stories.articles import read_articles
from corymb.tasks.stories.grouping import group
from corymb.tasks.warm import warm as warm_library
from corymb_service.api import App
from corymb_service.text_options import local

# The library imports these when first needed, to spare the command.
_SLOW_IMPORTS = "feedparser", "nltk.metrics", "openpyxl", "sklearn.svm", "xlsxwriter"


def warm(app: App) -> None:
    """It leaves no thread or connection, so the process may fork afterwards."""
    for name in _SLOW_IMPORTS:
        import_module(name)
    for route in app.routes.values():
        if route.options:
            local(route.options)
    warm_library()
    corymb.expand(corymb.example())
    group([], [], read_articles([Document(0, "The river floods the town")] * 2, [0, 0]))


def warm_after_fork(app: App) -> None:
    """Warming again is quick, and makes the used pages the process's own."""
    warm(app)
    if app.settings.encoder:
        from corymb.vectors.encoder import load

        load(app.settings.encoder)

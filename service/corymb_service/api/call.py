"""What a view gets: the request, read and checked, and the app's cache and store."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from flask import Request
from werkzeug.utils import cached_property  # the standard one makes threads wait for each other

from corymb.errors import InputError, LimitError
from corymb.options.base import Parsed
from corymb.readers import Records, from_response, read_bytes
from corymb.writers.formats import as_json
from corymb_service.api.body import read_body
from corymb_service.codec import decode
from corymb_service.collection import Collection
from corymb_service.store.view import State
from corymb_service.text_options import local, typed

if TYPE_CHECKING:
    from corymb_service.api.app import App

# In a request's environ: called at each report of progress, so that the server can stop the work.
INTERRUPT = "corymb.interrupt"

_ALSO_IN_RESPONSES = {"query", "limit", "offset"}
_BYTES_PER_SECOND = 500_000  # a low estimate of how fast a body is clustered


class Call:
    def __init__(self, request: Request, app: "App") -> None:
        self.request, self.app = request, app
        self.settings, self.store = app.settings, app.store
        self.started = time.perf_counter()
        self.hit: bool | None = None

    def collection(self, name: str) -> Collection:
        return Collection(name, self.store)

    @cached_property
    def state(self) -> State:
        """Of the collection that the path names."""
        return self.store.state((self.request.view_args or {})["name"])

    @cached_property
    def body(self) -> bytes:
        return read_body(self.request, self.settings.max_body_bytes)

    @cached_property
    def json(self) -> Any:
        return decode(self.body)

    def options(self, model: type[Parsed], given: Mapping[str, Any] | None = None) -> Parsed:
        """Options from the query string, and over them those `given`."""
        asked = dict(self.request.args.lists()) if self.request.query_string else {}
        values = {**typed(model, asked), **(given or {})}
        for name in local(model):
            if values.get(name) is not None:
                raise InputError(f"Option {name!r} is the operator's setting, not a request's.")
        return self.settings.with_encoder(model.parse(values))

    def body_options(self, model: type[Parsed]) -> Parsed:
        """Options from the query string and from the body, which is an object or is empty."""
        return self.parts(model)[1]

    def documents(self, model: type[Parsed]) -> tuple[list[Any], Parsed]:
        """The body's documents, within the limits, and the options that came with them.

        The body, or its `documents`, may be a search engine's response.
        """
        if self.body.startswith(b"<"):  # Solr's other form, or any XML that the command reads
            documents: Any = read_bytes(self.body, "body.xml", notify=lambda _: None)
        else:
            documents = self.json
        given = {}
        if isinstance(documents, dict) and "documents" in documents:
            given = dict(documents)
            documents = given.pop("documents")
        elif isinstance(documents, dict):
            own = model.model_fields.keys() - _ALSO_IN_RESPONSES
            given = {name: documents[name] for name in own & documents.keys()}
        if (response := from_response(documents)) is not None:
            documents = response
        if not isinstance(documents, list):
            raise InputError(
                "The body needs 'documents': a list of strings or objects, or a search engine's "
                "response."
            )
        if "query" not in model.model_fields:
            given.pop("query", None)  # so that search results can be stored as they are
        elif given.get("query") is None and "query" not in self.request.args:
            given["query"] = documents.query if isinstance(documents, Records) else None
        self.check_limits(documents)
        return documents, self.options(model, given)

    def parts(self, model: type[Parsed], *names: str) -> tuple[list[Any], Parsed]:
        """The body's fields by these names, or None, and its other fields as options."""
        given = self.json if self.body else {}
        if not isinstance(given, dict):
            raise InputError("The body must be a JSON object.")
        others = {name: value for name, value in given.items() if name not in names}
        return [given.get(name) for name in names], self.options(model, others)

    def lists(self, model: type[Parsed], *names: str) -> tuple[list[list[Any]], Parsed]:
        """The same, for fields that must be lists of documents."""
        lists, options = self.parts(model, *names)
        for name, documents in zip(names, lists, strict=True):
            if not isinstance(documents, list):
                raise InputError(f"The body needs {name!r}: a list of strings or objects.")
            self.check_limits(documents)
        return lists, options

    def check_limits(self, documents: Sequence[Any]) -> None:
        """Refuses too many documents, or one that is too long."""
        most, longest = self.settings.max_documents, self.settings.max_document_bytes
        if len(documents) > most:
            raise LimitError(
                f"'documents' has {len(documents)} items, over the limit of {most} (max_documents)."
            )
        if len(self.body) > longest:
            for position, document in enumerate(documents):
                if len(as_json(document)) > longest:
                    raise LimitError(
                        f"The document at position {position} is over the limit of {longest} "
                        "bytes (max_document_bytes)."
                    )

    def cached(self, compute: Callable[[], Any], *key: str) -> Any:
        """The JSON-like answer of `compute`, from the cache if the same request was made before.

        The key covers the path, the query string and the body. `key` adds whatever else the answer
        depends on, such as a collection's stamp. An answer's `meta` is made to describe this call.
        """
        cache, request = self.app.cache, self.request
        name = cache.key(as_json([request.path, *key]), request.query_string, self.body)
        patience = 0.2 + len(self.body) / _BYTES_PER_SECOND
        encoded, self.hit = cache.fetch(name, lambda: as_json(compute()), patience)
        answer = decode(encoded)
        if isinstance(answer, dict) and "meta" in answer:
            took_ms = round(1000 * (time.perf_counter() - self.started), 3)
            answer["meta"].update(cached=self.hit, took_ms=took_ms)
        return answer

    def check_time(self, *_progress: object) -> None:
        """Ends work that has run too long. The app calls it at each report of progress."""
        if interrupt := self.request.environ.get(INTERRUPT):
            interrupt()
        if time.perf_counter() - self.started > self.settings.max_request_seconds:
            raise LimitError(
                f"The work ran past the limit of {self.settings.max_request_seconds:g} seconds "
                "(max_request_seconds). Submit it as a job."
            )

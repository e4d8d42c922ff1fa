"""The operator's settings: a TOML file, overridden by `CORYMB_*` variables."""

import os
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import click
from pydantic import AfterValidator, BeforeValidator, Field

from corymb.errors import InputError
from corymb.options.base import Options, Parsed, Strings, describe
from corymb_service.text_options import schemas, typed

PREFIX = "CORYMB_"
MIB = 2**20

Count = Annotated[int, Field(ge=1)]
Folder = Annotated[
    Path,
    BeforeValidator(lambda value: Path(value) if isinstance(value, str) else value),
    AfterValidator(lambda path: path.expanduser().absolute()),
]
SECRET = Field(repr=False)
Keys = Annotated[
    Strings, AfterValidator(lambda keys: [key.strip() for key in keys if key.strip()]), SECRET
]


class Settings(Options):
    host: str = "127.0.0.1"
    """The address to listen on. Any but a loopback one needs `api_keys`."""

    port: Annotated[int, Field(ge=1, le=65535)] = 8080
    """The port to listen on."""

    workers: Count | None = None
    """Server processes. By default one for each core, from 2 to 8."""

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least level that is logged. `info` logs every request."""

    data_dir: Folder = Field(default_factory=lambda: Path(click.get_app_dir("corymb")))
    """The folder for collections in SQLite, and for jobs' files."""

    database_url: Annotated[str | None, SECRET] = None
    """A PostgreSQL URL, to keep collections there in place of SQLite."""

    dask_address: str | None = None
    """A Dask scheduler's address, to run jobs on its cluster."""

    max_running_jobs: Annotated[int, Field(ge=0)] = 2
    """Jobs that run at once, among all who use the store. 0 leaves jobs to other processes."""

    job_lease_seconds: Annotated[float, Field(ge=1)] = 30
    """How long a job's process may be silent before it is ended and the job runs again."""

    job_keep_days: Annotated[float, Field(gt=0)] = 7
    """How long a finished job and its result are kept."""

    encoder: str | None = None
    """The model behind `vectors="encoder"`: a Hugging Face name or a folder."""

    redis_url: Annotated[str | None, SECRET] = None
    """A Redis URL, to share cached answers and rate counts between workers and replicas."""

    cache_seconds: Annotated[int, Field(ge=0)] = 3600
    """How long an answer is kept. 0 turns the cache off."""

    cache_bytes: Count = 64 * MIB
    """The size of each worker's own cache, which serves when there is no Redis."""

    index_bytes: Count = 1024 * MIB
    """Memory in each process for collections' search indexes. The least recently used go first."""

    api_keys: Keys = []  # noqa: RUF012 - pydantic copies defaults
    """Keys that may do everything."""

    read_only_keys: Keys = []  # noqa: RUF012
    """Keys that may cluster and look up, but change nothing."""

    cors_origins: Strings = []  # noqa: RUF012
    """Origins whose pages may call the API, such as `https://example.org`."""

    allow_private_feeds: bool = False
    """Let a feed URL given over HTTP lead to a loopback, private or link-local address."""

    feed_poll_seconds: Annotated[float, Field(ge=0)] = 900
    """How often a subscribed feed is fetched. 0 leaves polling to other replicas."""

    feed_timeout_seconds: Annotated[float, Field(gt=0)] = 20
    """The longest that one fetch of a feed may take, in all."""

    max_body_bytes: Count = 128 * MIB
    """The largest request body, also after decompression."""

    max_documents: Count = 200_000
    """The most documents in one request."""

    max_document_bytes: Count = 4 * MIB
    """The largest single document in a request."""

    max_request_seconds: Annotated[float, Field(gt=0)] = 600
    """The longest that a request may compute. Jobs have no such limit."""

    max_queued: Count = 128
    """Light requests that each worker holds before it answers 503."""

    max_queued_bytes: Count = 8 * MIB
    """The bodies of heavy requests that each worker holds before it answers 503."""

    rate_per_minute: Count = 120_000
    """Requests that each key may make in a minute. A server with no keys has no rate."""

    @classmethod
    def load(cls, config: Path | None = None, **overrides: Any) -> Self:
        """Reads the file (`config`, or else `CORYMB_CONFIG`), the variables, then `overrides`."""
        variables = {name: text for name, text in os.environ.items() if name.startswith(PREFIX)}
        named = variables.pop(f"{PREFIX}CONFIG", None)
        _refuse_unknown(variables, [PREFIX + name.upper() for name in cls.model_fields], "")
        texts = {name[len(PREFIX) :].lower(): [text] for name, text in variables.items() if text}
        path = config or named
        given = {name: value for name, value in overrides.items() if value is not None}
        return cls.parse((cls._read(Path(path)) if path else {}) | typed(cls, texts) | given)

    def with_encoder(self, options: Parsed) -> Parsed:
        """`options`, with the operator's model if they ask for an encoder and name none."""
        if getattr(options, "vectors", None) != "encoder" or getattr(options, "encoder", None):
            return options
        return options.model_copy(update={"encoder": self.encoder})

    @classmethod
    def _read(cls, path: Path) -> dict[str, Any]:
        try:
            values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read the settings in {path}: {error}") from None
        _refuse_unknown(values, list(cls.model_fields), f" in {path}")
        return values

    @classmethod
    def _explain(cls, error: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        if error["type"] in ("value_error", "extra_forbidden"):
            return super()._explain(error, values)
        name = error["loc"][0]
        given = f", not {values[name]!r}" if cls.model_fields[name].repr else ""
        allowed = describe(schemas(cls)[name])
        return f"Setting {name!r} ({PREFIX}{name.upper()}) takes {allowed}{given}."


def _refuse_unknown(names: Iterable[str], known: list[str], where: str) -> None:
    for name in names:
        if name not in known:
            close = get_close_matches(name, known, n=1, cutoff=0.75)
            hint = f"Did you mean {close[0]}?" if close else f"They are: {', '.join(known)}."
            raise InputError(f"{name}{where} is not one of the settings. {hint}")

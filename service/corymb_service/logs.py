"""Logs on standard error: a JSON object on each line, or plain lines on a terminal."""

import logging
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PlainFormatter() if sys.stderr.isatty() else JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("corymb_service").setLevel(level.upper())
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # a full disk must not fail a request


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    fields: dict[str, Any] = dict(getattr(record, "fields", {}))
    if current := request_id.get():
        fields["request_id"] = current
    if record.exc_info and record.exc_info[1]:
        fields["error"] = _trace(record.exc_info[1])
    return fields


def _trace(error: BaseException) -> list[str]:
    """Where it was raised and its type. Not its message, which may quote a document or a URL."""
    frames = traceback.extract_tb(error.__traceback__)[-30:]
    cause = _trace(error.__cause__) if error.__cause__ else []
    places = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
    return [*cause, *places, f"{type(error).__module__}.{type(error).__qualname__}"]


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
        }
        return orjson.dumps(line | _fields(record), default=str).decode()


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = (f"{name}={value}" for name, value in _fields(record).items())
        return " ".join([self.formatTime(record, "%H:%M:%S"), record.getMessage(), *fields])

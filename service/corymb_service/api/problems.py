"""Errors as RFC 9457 problem documents."""

import logging
from http import HTTPStatus

from flask import Response
from werkzeug.exceptions import HTTPException

from corymb.errors import InputError, LimitError
from corymb.writers.formats import as_json
from corymb_service.api.routing import Route
from corymb_service.codec import DEEPEST
from corymb_service.errors import ConflictError, NotFoundError, UnavailableError

_STATUSES = {
    NotFoundError: 404,
    ConflictError: 409,
    LimitError: 422,
    InputError: 400,
    UnavailableError: 503,
}

log = logging.getLogger(__name__)


def problem(error: Exception, route: Route | None, request_id: str) -> Response:
    status, detail = _explain(error)
    if route and route.error:
        body, media_type = route.error(status, detail), "application/json"
    else:
        title = HTTPStatus(status).phrase
        body = {"title": title, "status": status, "detail": detail, "request_id": request_id}
        media_type = "application/problem+json"
    headers = error.get_headers() if isinstance(error, HTTPException) else []
    response = Response(as_json(body), status, headers, content_type=media_type)
    if status == 503:
        response.headers.setdefault("Retry-After", "1")
    return response


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.code or 500, error.description or error.name
    if isinstance(error, RecursionError):
        return 422, f"The body's nesting is over the limit of {DEEPEST} levels."
    if isinstance(error, MemoryError):
        return 503, "The server has too little memory for this request."
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, str(error)
    log.error("A request failed", exc_info=error)
    return 500, "The server failed. Its log has the cause, under this request's id."

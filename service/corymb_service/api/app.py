"""Builds the Flask app from the declared routes."""

from functools import partial
from typing import Any

from flask import Flask, Response, request

from corymb_service.api.call import Call, encode
from corymb_service.api.problems import problem
from corymb_service.api.routing import Route, declared
from corymb_service.runtime import Hook, Runtime
from corymb_service.settings import Settings


def create_app(settings: Settings) -> Flask:
    """The WSGI app. Its `extensions["corymb"]` is the runtime, for a server to start and stop."""
    app = Flask("corymb_service", static_folder=None)
    runtime = app.extensions["corymb"] = Runtime(settings, declared(Hook))
    for route in declared(Route):
        view = partial(_answer, runtime, route)
        app.add_url_rule(route.path, f"{route.method} {route.path}", view, methods=[route.method])
    app.register_error_handler(Exception, lambda error: problem(error, None, ""))
    return app


def _answer(runtime: Runtime, route: Route, /, **parameters: Any) -> Response:
    try:
        answer = route.view(Call(request, runtime), **parameters)
    except Exception as error:
        return problem(error, route, "")
    if isinstance(answer, Response):
        return answer
    if answer is None:
        return Response(status=204)
    return Response(encode(answer), route.status, content_type="application/json")

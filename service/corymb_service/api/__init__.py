"""The HTTP API. Each module in `routes` declares its routes with `route`."""

from corymb_service.api.app import App
from corymb_service.api.call import Call
from corymb_service.api.routing import question, route

__all__ = ["App", "Call", "question", "route"]

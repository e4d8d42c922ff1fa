"""What an orchestrator and a monitor ask."""

from typing import Any

import corymb
from corymb_service.api import Call, route
from corymb_service.api.schemas import TEXT, record


@route("GET", "/healthz", access="open", returns=record(status=TEXT, version=TEXT))
def health(call: Call) -> Any:
    """Whether the service is up and can answer at full speed."""
    return {"status": "ok", "version": corymb.__version__}

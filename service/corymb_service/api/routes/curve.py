"""How many groups there are."""

from typing import Any

from corymb.options.curve import CurveExportOptions
from corymb.tasks.curve import curve_with
from corymb_service.api import Call, question
from corymb_service.api.schemas import COUNT, NUMBER, TEXT, array, record

CURVE = record(
    k=COUNT,
    criterion=TEXT,
    points=array(record(k=COUNT, value=NUMBER)),
    meta=record(method=TEXT, vectors=TEXT, language=TEXT),
)


@question(
    "/v1/curve",
    options=CurveExportOptions,
    returns=CURVE,
    media_type=("application/json", "image/svg+xml"),
    cached=True,
)
def curve(call: Call) -> Any:
    """Measure how well documents fall into 1, 2, 3... groups, and choose a number.

    With the format `svg`, the answer is a plot and not JSON.
    """
    documents, options = call.documents(CurveExportOptions)
    found = curve_with(documents, options)
    return found.to_svg() if options.format == "svg" else found.to_dict()

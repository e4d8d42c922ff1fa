"""Measures of a result."""

from typing import Any

from corymb.errors import InputError
from corymb.options.evaluate import EvaluateOptions
from corymb.tasks.evaluate import evaluate_with
from corymb_service.api import Call, question
from corymb_service.api.schemas import COUNT, DOCUMENT, ID, NUMBER, TEXT, array, nullable, record

LABEL = nullable(ID)
SCORE = nullable(NUMBER)
SCORES = (
    *("purity", "precision", "recall", "f", "bcubed_precision", "bcubed_recall", "bcubed_f"),
    *("nmi", "ari", "accuracy", "coherence", "separation"),
)


@question(
    "/v1/evaluate",
    options=EvaluateOptions,
    body=record(
        {
            "labels": {
                "anyOf": [TEXT, array(LABEL), {"type": "object", "additionalProperties": LABEL}]
            },
            "documents": array(DOCUMENT),
        },
        result=record({"unclustered": array(ID)}, clusters=array(record(documents=array(ID)))),
    ),
    example={
        "result": {"clusters": [{"documents": ["a", "b"]}, {"documents": ["c", "d"]}]},
        "labels": {"a": "cars", "b": "cars", "c": "cats", "d": "cars"},
    },
    returns=record(
        dict.fromkeys(SCORES, SCORE),
        counts={"type": "object", "additionalProperties": COUNT},
        classes=array(record(label=TEXT, size=COUNT, precision=NUMBER, recall=NUMBER, f=NUMBER)),
        clusters=array(record(size=COUNT, coherence=SCORE, separation=SCORE)),
    ),
    cached=True,
)
def evaluate(call: Call) -> Any:
    """Measure a result against known labels, and by its documents' words.

    `labels` names the field of the `documents` that holds their classes, lists one for each, or
    maps ids to them. `documents` alone give coherence and separation.
    """
    parts, options = call.parts(EvaluateOptions, "result", "labels", "documents")
    result, labels, documents = parts
    if result is None:
        raise InputError("The body needs 'result': what /v1/cluster gave.")
    if documents is not None:
        if not isinstance(documents, list):
            raise InputError("'documents' takes a list of strings or objects.")
        call.check_limits(documents)
    return evaluate_with(result, labels, documents, options).to_dict()

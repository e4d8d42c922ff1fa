"""JSON schemas that several routes share."""

from corymb_service.text_options import Schema

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
COUNT: Schema = {"type": "integer", "minimum": 0}
BYTES: Schema = {"type": "string", "format": "binary"}  # a body that is a file
ID: Schema = {"type": ["string", "number"]}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def record(optional: Schema | None = None, /, **required: Schema) -> Schema:
    """An object with these properties."""
    return {"type": "object", "properties": required | (optional or {}), "required": [*required]}


def nullable(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


DOCUMENT: Schema = {"$ref": "#/components/schemas/Document"}
CLUSTER: Schema = {"$ref": "#/components/schemas/Cluster"}
RESULT: Schema = {"$ref": "#/components/schemas/Result"}
PROBLEM: Schema = {"$ref": "#/components/schemas/Problem"}
DOCUMENTS = record(documents=array(DOCUMENT))

_FIELD: Schema = {"anyOf": [TEXT, {"description": "A number, a list or null works too."}]}

COMPONENTS = {
    "Document": {
        "description": "A string, or an object. The usual other names of these fields work too.",
        "anyOf": [
            TEXT,
            record(dict.fromkeys(("id", "title", "text", "url", "source", "date"), _FIELD)),
        ],
    },
    "Cluster": record(
        {"weights": array(NUMBER), "fit": array(NUMBER), "probabilities": array(NUMBER)},
        id=TEXT,
        label=TEXT,
        terms=array(TEXT),
        size=COUNT,
        score=NUMBER,
        representative=ID,
        documents=array(ID),
        children=array(CLUSTER),
    ),
    "Result": record(
        clusters=array(CLUSTER),
        unclustered=array(ID),
        meta=record(
            method=TEXT, vectors=TEXT, language=TEXT, cached={"type": "boolean"}, took_ms=NUMBER
        ),
    ),
    "Problem": record(title=TEXT, status=COUNT, detail=TEXT, request_id=TEXT),
}

# A body that the routes which take documents show as their example.
EXAMPLE = {
    "query": "jaguar",
    "documents": [
        {"id": "a", "title": "Jaguar cars: find a dealer"},
        {"id": "b", "title": "Used Jaguar cars from your local dealer"},
        {"id": "c", "title": "The jaguar is a big cat of the rainforest"},
        {"id": "d", "title": "How the jaguar, a big cat, hunts in the rainforest"},
    ],
}

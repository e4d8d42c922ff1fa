"""The parameters of Carrot2's algorithms. What it accepts is accepted, and the rest refused."""

import math
from typing import Any, NamedTuple

from corymb.errors import InputError


class Whole(NamedTuple):
    least: float = -math.inf
    most: float = math.inf


class Real(NamedTuple):
    least: float
    most: float = math.inf


# A kind is a type, a range, a set of names, an object of kinds, or a list of one kind.
_SHARE = Real(0, 1)
_SWITCHED = {"enabled": bool}
_FILTERS = [{"exact": [str], "glob": [str], "regexp": [str]}]
_COMMON = {
    "queryHint": str,
    "dictionaries": {"wordFilters": _FILTERS, "labelFilters": _FILTERS},
    "preprocessing": {"wordDfThreshold": Whole(1, 100)},
}
_MATRICES = {
    "matrixBuilder": {
        "boostFields": [str],
        "boostedFieldWeight": Real(0, 10),
        "maxWordDf": _SHARE,
        "maximumMatrixSize": Whole(5000),
        "termWeighting": {},
    },
    "matrixReducer": {"factorizationFactory": {"factorizationQuality": {"LOW", "MEDIUM", "HIGH"}}},
}
ALGORITHMS: dict[str, dict[str, Any]] = {
    "Bisecting K-Means": {
        **_COMMON,
        **_MATRICES,
        "clusterCount": Whole(2),
        "labelCount": Whole(1, 10),
        "maxIterations": Whole(1),
        "partitionCount": Whole(2, 10),
        "useDimensionalityReduction": bool,
    },
    "Lingo": {
        **_COMMON,
        **_MATRICES,
        "clusterBuilder": {
            "clusterMergingThreshold": _SHARE,
            "labelAssigner": {},
            "phraseLabelBoost": Real(0, 10),
            "phraseLengthPenaltyStart": Whole(2, 8),
            "phraseLengthPenaltyStop": Whole(2, 8),
        },
        "desiredClusterCount": Whole(2, 100),
        "preprocessing": {
            "documentAssigner": {"exactPhraseAssignment": bool, "minClusterSize": Whole(1, 100)},
            "labelFilters": {
                "completeLabelFilter": {**_SWITCHED, "labelOverrideThreshold": _SHARE},
                "genitiveLabelFilter": _SWITCHED,
                "minLengthLabelFilter": {**_SWITCHED, "minLength": Whole()},
                "numericLabelFilter": _SWITCHED,
                "queryLabelFilter": _SWITCHED,
                "stopLabelFilter": _SWITCHED,
                "stopWordLabelFilter": _SWITCHED,
            },
            "phraseDfThreshold": Whole(1, 100),
            "wordDfThreshold": Whole(1, 100),
        },
        "scoreWeight": _SHARE,
    },
    "STC": {
        **_COMMON,
        "documentCountBoost": Real(0),
        "ignoreWordIfInHigherDocsPercent": _SHARE,
        "maxBaseClusters": Whole(2),
        "maxClusters": Whole(1),
        "maxPhraseOverlap": _SHARE,
        "maxPhrasesPerLabel": Whole(1),
        "maxWordsPerLabel": Whole(1),
        "mergeStemEquivalentBaseClusters": bool,
        "mergeThreshold": _SHARE,
        "minBaseClusterScore": Real(0, 10),
        "minBaseClusterSize": Whole(2, 20),
        "mostGeneralPhraseCoverage": _SHARE,
        "optimalPhraseLength": Whole(1),
        "optimalPhraseLengthDev": Real(0.5),
        "scoreWeight": _SHARE,
        "singleTermBoost": Real(0),
    },
}

_JAVA_CLASSES: dict[type, str] = {
    bool: "Boolean",
    int: "Integer",
    float: "Double",
    str: "String",
    list: "ArrayList",
    dict: "LinkedHashMap",
    type(None): "null",
}


def checked(given: dict[str, Any], kinds: dict[str, Any]) -> dict[str, Any]:
    """The parameters without those that are null. Errors have Carrot2's wording."""
    if unknown := [key for key in given if key not in kinds]:
        raise InputError(f"Unrecognized extra attributes with keys: {', '.join(unknown)}")
    return {
        key: _value(key, value, kinds[key]) for key, value in given.items() if value is not None
    }


def _value(key: str, value: Any, kind: Any) -> Any:
    if isinstance(kind, dict):
        _require(key, value, "Map", dict)
        return checked({name: part for name, part in value.items() if name != "@type"}, kind)
    if isinstance(kind, list):
        _require(key, value, "String[]" if kind == [str] else "List", list)
        return [_value(key, item, kind[0]) for item in value]
    if isinstance(kind, Whole | Real):
        return _number(key, value, kind)
    _require(key, value, *(("Boolean", bool) if kind is bool else ("String", str)))
    if isinstance(kind, set) and value not in kind:
        raise InputError(
            f"Value at key '{key}' should be one of {', '.join(sorted(kind))}: '{value}'"
        )
    return value


def _number(key: str, value: Any, kind: Whole | Real) -> Any:
    _require(key, value, "Number", int, float)
    if isinstance(kind, Whole) and isinstance(value, float) and not value.is_integer():
        raise InputError(
            f"Value at key '{key}' should be an integer but encountered floating point value: "
            f"'{value}'"
        )
    if not kind.least <= value <= kind.most:
        bound = f"<= {kind.most}" if value > kind.most else f">= {kind.least}"
        raise InputError(f"Value must be {bound}: {value} (at key '{key}')")
    return int(value) if isinstance(kind, Whole) else value


def _require(key: str, value: Any, name: str, *types: type) -> None:
    if type(value) not in types:
        shown = str(value).lower() if isinstance(value, bool) else str(value)[:100]
        raise InputError(
            f"Value at key '{key}' should be an instance of '{name}', "
            f"but encountered class '{_JAVA_CLASSES[type(value)]}': '{shown}'"
        )

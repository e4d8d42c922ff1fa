"""The default grouping of a corpus."""

from math import log
from typing import Any

from corymb.arrays import Floats, Ints, groups_of
from corymb.clustering.consolidation import consolidate, subgroups
from corymb.clustering.cuts import MOST_CHILDREN
from corymb.clustering.methods import subdivided
from corymb.clustering.refinement import Evidence
from corymb.options.cluster import ClusterOptions
from corymb.tasks.prepare import Prepared
from corymb.tasks.search import group_results, longest_list
from corymb.tasks.views import Views, views
from corymb.text.detection import detect_language
from corymb.vectors.blend import shared_terms
from corymb.vectors.dense import centred

MOST_TOPICS = 500  # without `k`
ROWS_PER_CHILD = 10
EASING = 2  # times the longest list: up to here, the number of groups leans towards a list's


def group_topics(prepared: Prepared, options: ClusterOptions) -> tuple[list[Ints], dict[str, Any]]:
    """Each row's group at each level, and the facts for the result's `meta`."""
    seen = views(prepared, options)
    if options.k:
        levels = [consolidate(seen.evidence, seen.sketch, options.k)]
    else:
        levels = [_natural_topics(seen, prepared, options)]
    while len(levels) < (options.depth or (1 if options.k else 2)):
        levels.append(subdivided(levels[-1], lambda rows: _subtopics(seen, rows)))
    return levels, {"method": "bisecting", "vectors": seen.name}


def _natural_topics(seen: Views, prepared: Prepared, options: ClusterOptions) -> Ints:
    topics = _topics(seen.evidence, seen.sketch)
    if options.language == "auto" and _are_languages(topics, prepared):
        topics = subdivided(topics, lambda rows: _topics(*_inside(seen, rows)))
    k, way = int(topics.max()) + 1, log(len(topics) / longest_list(prepared), EASING)
    if way >= 1:
        return topics
    # A list gets many narrow groups, and a corpus few broad ones. One must not jump to the other.
    (as_list, *_), _ = group_results(prepared, options.model_copy(update={"depth": 1}))
    eased = round(len(groups_of(as_list)) ** (1 - way) * k**way)
    return consolidate(seen.evidence, seen.sketch, eased) if eased > k else topics


def _topics(evidence: Evidence, sketch: Floats) -> Ints:
    root = len(evidence) ** 0.5
    return consolidate(evidence, sketch, None, int(min(3 * root, 120 + root / 2, MOST_TOPICS)))


def _are_languages(groups: Ints, prepared: Prepared) -> bool:
    """Whether each group has a language of its own, which drowns out the topics within it."""
    found = set()
    for rows in groups_of(groups) if groups.any() else ():
        language = detect_language([prepared.documents[at] for at in prepared.originals[rows]])
        if language in found:
            return False
        found.add(language)
    return bool(found)


def _subtopics(seen: Views, rows: Ints) -> Ints | None:
    most = min(len(rows) // ROWS_PER_CHILD, MOST_CHILDREN)
    return subgroups(*_inside(seen, rows), most) if most > 1 else None


def _inside(seen: Views, rows: Ints) -> tuple[Evidence, Floats]:
    """What a group's members all share no longer tells them apart."""
    terms, vectors = seen.evidence.terms[rows], seen.evidence.vectors[rows]
    return Evidence(shared_terms(terms), centred(vectors)), centred(seen.sketch[rows])

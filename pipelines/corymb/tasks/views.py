"""What a corpus's documents are compared by, for each kind of vectors."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import issparse

from corymb.arrays import Floats
from corymb.clustering.refinement import Evidence
from corymb.options.cluster import ClusterOptions
from corymb.tasks.prepare import Prepared
from corymb.vectors import blend
from corymb.vectors.forms import masses
from corymb.vectors.piece_table import LANGUAGE

FEWEST_BLENDED = 200  # rows, for `medoids`; fewer gain little, and would wait for the word vectors


class Views(NamedTuple):
    evidence: Evidence  # what refinement weighs
    sketch: Floats  # what bisecting splits
    name: str  # of the vectors, for a result's `meta`


def views(prepared: Prepared, options: ClusterOptions) -> Views:
    rows, name = prepared.rows, "blend" if _blends(prepared, options) else prepared.vectors
    if name != "given":
        terms = blend.term_counts(prepared.corpus, prepared.tfidf)
    elif issparse(rows):  # most pairs have nothing in common, which only counts allow for
        terms = blend.shared_terms(blend.damped_counts(masses(rows)))
    else:
        vectors = blend.evened(rows)
        return Views(Evidence(prepared.tfidf[:, :0], vectors), vectors, name)
    if name == "blend":
        vectors = blend.meanings(prepared.corpus, prepared.tfidf)
    elif name == "encoder":
        vectors = blend.evened(rows)
    else:
        vectors = np.zeros((rows.shape[0], 0), np.float32)
    return Views(Evidence(terms, vectors), blend.sketch(terms, vectors), name)


def for_method(prepared: Prepared, options: ClusterOptions) -> Prepared:
    """With the rows that suit a named method. A medoid shares terms with too few of its group."""
    is_large = len(prepared.corpus) > FEWEST_BLENDED
    if options.method == "medoids" and is_large and _blends(prepared, options):
        return replace(prepared, rows=views(prepared, options).sketch, vectors="blend")
    return prepared


def _blends(prepared: Prepared, options: ClusterOptions) -> bool:
    is_open = options.vectors == "auto" and prepared.vectors == "tfidf"
    return is_open and prepared.corpus.language == LANGUAGE

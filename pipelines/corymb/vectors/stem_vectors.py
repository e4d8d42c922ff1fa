"""Static vectors of the common English stems, found by key.

On short lists they do as well as the vectors of all words, and need no tokenizer.
"""

from functools import cache

import numpy as np
import orjson
from scipy.sparse import csr_array

from corymb.arrays import Floats, Ints, Sparse, positions
from corymb.text.corpus import Corpus
from corymb.text.stems import keys_of, stem_all
from corymb.vectors.piece_table import LANGUAGE, read_table, tokenizer_file


def stem_meanings(corpus: Corpus, weights: Sparse) -> Floats:
    """Each row's weighted sum of its stems' vectors. Rare stems add nothing."""
    keys, table = _stem_table()
    found = positions(corpus.keys, keys)[weights.indices]
    uses = weights.data * (found >= 0), found.clip(0).astype(np.int32), weights.indptr
    return np.asarray(csr_array(uses, (len(corpus), len(keys))) @ table)


@cache
def _stem_table() -> tuple[Ints, Floats]:
    """A stem has the vector of its commonest word, in lower case if there is one."""
    vocabulary = orjson.loads(tokenizer_file().read_bytes())["model"]["vocab"]
    words = [piece[1:] for piece in vocabulary if piece[0] == "▁" and piece[1:].isalpha()]
    words.sort(key=str.islower, reverse=True)
    stems = stem_all([word.lower() for word in words], LANGUAGE)
    keys, first = np.unique(keys_of(stems), return_index=True)
    pieces = [vocabulary[f"▁{words[at]}"] for at in first.tolist()]
    return keys, read_table()[pieces].astype(np.float32)

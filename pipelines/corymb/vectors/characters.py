"""Single Han characters as terms. Each has a meaning, which words that share it often share."""

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Sparse
from corymb.text.corpus import Corpus

LANGUAGES = ("zh", "ja")
_FIRST, _LAST = 0x3400, 0x9FFF


def characters_of_terms(corpus: Corpus) -> Sparse:
    """Terms x characters, with a 1 for each Han character of a term that has several."""
    stems = corpus.stems()
    lengths = np.fromiter(map(len, stems), np.intp, len(stems))
    codes = np.frombuffer("".join(stems).encode("utf-32-le", "replace"), np.uint32)
    terms = np.arange(len(stems)).repeat(lengths)
    kept = (codes >= _FIRST) & (codes <= _LAST) & (lengths[terms] > 1)
    characters, columns = np.unique(codes[kept], return_inverse=True)
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, (terms[kept], columns)), (len(stems), len(characters)))

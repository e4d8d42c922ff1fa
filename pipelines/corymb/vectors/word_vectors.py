"""Static vectors of English words, from the files in the `wordllama` wheel."""

from array import array
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from scipy.sparse import csr_array
from tokenizers import CompiledTokenizer, Tokenizer

from corymb.arrays import Floats
from corymb.vectors.piece_table import read_table, tokenizer_file

WIDTH = 256  # the model is trained so that its first 64 or 128 columns also stand alone
MAX_REMEMBERED = 100_000  # words, about 20 MB


def word_vectors(words: Sequence[str], width: int = WIDTH) -> Floats:
    """The sum of the vectors of each word's pieces. Vague words have short vectors."""
    pieces = list(map(_pieces, words))
    columns = np.frombuffer(b"".join(pieces), np.uint16)
    ends = np.cumsum([0, *map(len, pieces)]) // columns.itemsize
    table = _table(width)
    uses = csr_array((np.ones(len(columns), np.float32), columns, ends), (len(words), len(table)))
    return np.asarray(uses @ table)


@lru_cache(MAX_REMEMBERED)
def _pieces(word: str) -> bytes:
    return array("H", _tokenizer().encode(word, add_special_tokens=False).ids).tobytes()


@cache
def _tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(str(tokenizer_file())).compile()


@cache
def _table(width: int) -> Floats:
    return read_table()[:, :width].astype(np.float32)

"""Static vectors of English words, from the files in the `wordllama` wheel."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import chain

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import CompiledTokenizer, Tokenizer

from corymb.arrays import Floats, Sparse
from corymb.text.corpus import Corpus
from corymb.vectors.dense import centred

LANGUAGE = "en"
WIDTH = 256  # the model is trained so that its first 64 or 128 columns also stand alone
MAX_REMEMBERED = 100_000  # words, about 25 MB


def word_vectors(words: Sequence[str], width: int = WIDTH) -> Floats:
    """The sum of the vectors of each word's pieces. Vague words have short vectors."""
    pieces = list(map(_pieces, words))
    ends = np.cumsum([0, *map(len, pieces)])
    columns = np.fromiter(chain.from_iterable(pieces), np.intp, ends[-1])
    table = _table(width)
    uses = csr_array((np.ones(len(columns), np.float32), columns, ends), (len(words), len(table)))
    return np.asarray(uses @ table)


def document_vectors(corpus: Corpus, weights: Sparse, width: int = WIDTH) -> Floats:
    """Centred rows of unit length, given `weights` of documents x terms, such as TF-IDF."""
    return centred(weights @ word_vectors(corpus.spellings(), width))


@lru_cache(MAX_REMEMBERED)
def _pieces(word: str) -> tuple[int, ...]:
    return tuple(_tokenizer().encode(word, add_special_tokens=False).ids)


@cache
def _tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(_path("tokenizers/l2_supercat_tokenizer_config.json")).compile()


@cache
def _table(width: int) -> Floats:
    weights = load_file(_path("weights/l2_supercat_256.safetensors"))["embedding.weight"]
    return weights[:, :width].astype(np.float32)


def _path(name: str) -> str:
    # Importing the package is slow, and its own loader fails with tokenizers 1.x.
    return str(distribution("wordllama").locate_file(f"wordllama/{name}"))

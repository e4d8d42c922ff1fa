"""The files in the `wordllama` wheel: a vocabulary of English word pieces, and their vectors."""

from importlib.util import find_spec
from pathlib import Path

from safetensors.numpy import load_file

from corymb.arrays import Floats

LANGUAGE = "en"


def read_table() -> Floats:
    """A row of 256 half-precision numbers for each piece."""
    return load_file(_folder() / "weights/l2_supercat_256.safetensors")["embedding.weight"]


def tokenizer_file() -> Path:
    return _folder() / "tokenizers/l2_supercat_tokenizer_config.json"


def _folder() -> Path:
    # Importing the package is slow, and its own loader fails with tokenizers 1.x.
    spec = find_spec("wordllama")
    assert spec is not None
    return Path(str(spec.origin)).parent

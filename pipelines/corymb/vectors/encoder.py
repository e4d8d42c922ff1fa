"""Runs an ONNX sentence encoder as its sentence-transformers settings describe."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from corymb import progress
from corymb.arrays import Floats, Ints, run_starts, unit
from corymb.blas import one_blas_thread
from corymb.documents import Document
from corymb.errors import InputError
from corymb.text.markup import strip_markup
from corymb.threads import in_threads

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_LONGEST = 512  # tokens, for a model that states no length
_CHARACTERS_PER_TOKEN = 20  # more than any text has, so the rest need not be tokenized
_BATCH_TOKENS = 1024
_BATCHES_PER_REPORT = 32

# From the tokens' vectors (texts x tokens x width) to the texts', in sentence-transformers' order.
_POOLINGS: dict[str, Callable[[Any], Any]] = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len": lambda tokens: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens: np.average(tokens, 1, np.arange(tokens.shape[1]) + 1),
    "lasttoken": lambda tokens: tokens[:, -1],
}
_ACTIVATIONS: dict[str, Callable[[Any], Any]] = {"Identity": np.asarray, "Tanh": np.tanh}


def encode(documents: Sequence[Document], model: str | None = None) -> Floats:
    """A row of unit length for each document. `model` is a hub name, a folder or an ONNX file."""
    texts = [strip_markup(f"{one.title}\n{one.text}").strip() for one in documents]
    return load(model or DEFAULT_MODEL).encode(texts)


@lru_cache(2)
def load(model: str) -> "Encoder":
    try:
        import onnxruntime

        from corymb.vectors.models import download_settings, find_model
    except ImportError as error:
        raise InputError(
            f"Vectors 'encoder' need {error.name}. Install it with: pip install 'corymb[encoder]'"
        ) from None
    folder, network = find_model(model)
    try:
        settings = folder
        # An export often leaves its pooling and length in the repository that it was made from.
        source = _json(folder / "config.json").get("_name_or_path")
        if (
            source
            and not (folder / "modules.json").exists()
            and not Path(model).expanduser().exists()
        ):
            with suppress(InputError):
                settings = download_settings(source)
        # Batches share out the cores better than the runtime's own threads, which a fork hangs.
        tuning = onnxruntime.SessionOptions()
        tuning.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(network, tuning, ["CPUExecutionProvider"])
        return Encoder(session, folder, settings)
    except Exception as error:  # ONNX Runtime's and the tokenizer's errors share no other base
        raise InputError(f"Encoder {model!r} could not be loaded: {error}") from error


class Encoder:
    def __init__(self, session: Any, folder: Path, settings: Path) -> None:
        self._session = session
        self._inputs = {
            one.name: np.int32 if "int32" in one.type else np.int64 for one in session.get_inputs()
        }
        outputs = [one.name for one in session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

        tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        stated = _json(settings / "sentence_bert_config.json")
        self.length: int = stated.get("max_seq_length") or min(
            _json(folder / "tokenizer_config.json").get("model_max_length") or _LONGEST,
            _json(folder / "config.json").get("max_position_embeddings") or _LONGEST,
        )
        tokenizer.truncation, tokenizer.padding = Truncation(self.length), None
        self._tokenizer = tokenizer.compile()
        self._lower = stated.get("do_lower_case", False)
        general = _json(settings / "config_sentence_transformers.json")
        self._prompt: str = general.get("prompts", {}).get(general.get("default_prompt_name"), "")

        modules = _json(settings / "modules.json")
        self._poolings = _poolings(_json(settings / "1_Pooling/config.json"))
        self._layers = [
            _layer(settings / one["path"]) for one in modules if one["type"].endswith("Dense")
        ]

    def encode(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return np.zeros((0, 1), np.float32)
        ids = [self._ids(text) for text in texts]
        batches = list(_batches(np.array(list(map(len, ids)))))
        parts: list[Floats] = []
        while len(parts) < len(batches):
            some = batches[len(parts) : len(parts) + _BATCHES_PER_REPORT]
            parts += in_threads(self._run, [np.array([ids[at] for at in one]) for one in some])
            progress.report("Encoding", len(parts), len(batches))
        return np.asarray(unit(np.concatenate(parts)[np.concatenate(batches).argsort()]))

    def _ids(self, text: str) -> Ints:
        text = self._prompt + text[: _CHARACTERS_PER_TOKEN * self.length]
        text = text.encode(errors="replace").decode()  # the tokenizer refuses lone surrogates
        return np.array(self._tokenizer.encode(text.lower() if self._lower else text).ids, np.int32)

    def _run(self, ids: Ints) -> Floats:
        places = np.indices(ids.shape)[1]
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "position_ids": places}
        given = {name: known.get(name, 0 * ids).astype(kind) for name, kind in self._inputs.items()}
        vectors = self._session.run([self._output], given)[0].astype(np.float32)
        if vectors.ndim == 3:
            vectors = np.hstack([pool(vectors) for pool in self._poolings])
            with one_blas_thread():
                for layer in self._layers:
                    vectors = layer(vectors)
        return np.asarray(vectors, np.float32)


def _batches(lengths: Ints) -> Iterator[Ints]:
    """Texts of one length run together, so no work goes to padding."""
    order = lengths.argsort(kind="stable")
    for equal in np.split(order, run_starts(lengths[order])[1:]):
        step = max(1, _BATCH_TOKENS // max(1, lengths[equal[0]]))
        yield from np.split(equal, range(step, len(equal), step))


def _poolings(settings: dict[str, Any]) -> list[Callable[[Any], Any]]:
    """Older models set a flag for each pooling, and newer ones name them."""
    named = settings.get("pooling_mode") or [
        name
        for name in _POOLINGS
        if any(settings.get(f"pooling_mode_{name}{end}") for end in ("", "_token", "_tokens"))
    ]
    names = [named] if isinstance(named, str) else named or ["mean"]
    return [_POOLINGS[name.removesuffix("_tokens")] for name in names]


def _layer(folder: Path) -> Callable[[Any], Any]:
    weights = load_file(folder / "model.safetensors")
    activate = _ACTIVATIONS[_json(folder / "config.json")["activation_function"].split(".")[-1]]
    return lambda rows: activate(rows @ weights["linear.weight"].T + weights.get("linear.bias", 0))


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}

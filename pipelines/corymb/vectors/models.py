"""Finds a sentence encoder's files, in a folder or on the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import snapshot_download

from corymb.errors import InputError

# In order of preference. A quantized network is twice as quick and groups as well.
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_SETTINGS = ("*.json", "*_Dense/model.safetensors")


def find_model(model: str) -> tuple[Path, Path]:
    """The model's folder and its ONNX file. A hub model is downloaded only once."""
    path = Path(model).expanduser()
    if path.is_file():
        return (path.parent.parent if path.parent.name == "onnx" else path.parent), path
    if path.is_dir():
        found = [path / name for name in NETWORKS if (path / name).is_file()]
        found += sorted(path.glob("**/*.onnx"))
    else:
        path, found = download_settings(model), []
        for name in NETWORKS:
            if (path / name).is_file() or (_download(model, [f"{name}*"]) / name).is_file():
                return path, path / name
    if not found:
        raise InputError(
            f"Encoder {model!r} has no ONNX file, such as onnx/model.onnx. Name an ONNX export of it."
        )
    return path, found[0]


def download_settings(model: str) -> Path:
    return _download(model, _SETTINGS)


def _download(model: str, patterns: Sequence[str]) -> Path:
    try:
        return Path(snapshot_download(model, allow_patterns=list(patterns)))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Encoder {model!r} is no folder, and could not be fetched from Hugging Face: {cause}"
        ) from error

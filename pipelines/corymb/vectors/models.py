"""Finds a sentence encoder's files, in a folder or on the Hugging Face hub."""

import logging
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.utils.tqdm import disable_progress_bars

from corymb import progress
from corymb.errors import InputError

# In order of preference. A quantized network is twice as quick and groups as well.
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_SETTINGS = ("*.json", "*_Dense/model.safetensors")

# Each network is asked for in turn, so one that is missing deserves no warning.
logging.getLogger(snapshot_download.__module__).addFilter(
    lambda record: not record.getMessage().startswith("No files matched")
)


def find_model(model: str) -> tuple[Path, Path]:
    """The model's folder and its ONNX file. A hub model is downloaded only once."""
    path = Path(model).expanduser()
    if path.is_file():
        return (path.parent.parent if path.parent.name == "onnx" else path.parent), path
    local = path.is_dir()
    folder = path if local else download_settings(model)
    for name in NETWORKS:
        if not local:
            _download(model, [f"{name}*"])  # a large network keeps its weights in a second file
        if (folder / name).is_file():
            return folder, folder / name
    for network in sorted(folder.glob("**/*.onnx")):
        return folder, network
    raise InputError(
        f"Encoder {model!r} has no ONNX file, such as onnx/model.onnx. Name a model that has, or "
        "export this one to a folder, as `optimum-cli export onnx` does."
    )


def download_settings(model: str) -> Path:
    return _download(model, _SETTINGS)


def _download(model: str, patterns: Sequence[str]) -> Path:
    progress.report("Fetching the encoder", 0, 1)
    try:
        with disable_progress_bars():
            folder = snapshot_download(model, allow_patterns=list(patterns))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Encoder {model!r} is no folder, and could not be fetched from Hugging Face: {cause}"
        ) from error
    progress.report("Fetching the encoder", 1, 1)
    return Path(folder)

"""The sentence encoder, on a real model and on folders that give it other settings."""

import json
import sys
from itertools import permutations

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer

import corymb
from corymb.arrays import unit
from corymb.readers.parsing import as_documents
from corymb.vectors.encoder import DEFAULT_MODEL, encode

TEXT = "The central bank raised interest rates again this spring"


@pytest.fixture(scope="module")
def model():
    pytest.importorskip("onnxruntime", reason="the encoder extra is not installed")
    from corymb.vectors.models import find_model

    try:
        return find_model(DEFAULT_MODEL)
    except corymb.InputError as error:
        pytest.skip(f"the model can't be downloaded: {error}")


@pytest.fixture(scope="module")
def tokens(model):
    """The network's own output for TEXT."""
    from onnxruntime import InferenceSession

    tokenizer = Tokenizer.from_file(str(model[0] / "tokenizer.json"))
    tokenizer.padding = None
    ids = np.array([tokenizer.compile().encode(TEXT).ids])
    inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
    return InferenceSession(model[1]).run(None, inputs)[0][0]


@pytest.fixture
def folder(model, tmp_path):
    def make(settings):
        (tmp_path / "model.onnx").symlink_to(model[1])
        (tmp_path / "tokenizer.json").symlink_to(model[0] / "tokenizer.json")
        for name, values in settings.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(json.dumps(values))
        return str(tmp_path)

    return make


def vectors(texts, model=None):
    return encode(as_documents(texts), model)


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ({}, lambda tokens: tokens.mean(axis=0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda t: t[0]),
        ({"pooling_mode_max_tokens": True}, lambda tokens: tokens.max(axis=0)),
        ({"pooling_mode": "lasttoken"}, lambda tokens: tokens[-1]),
    ],
)
def test_pooling_follows_the_model(folder, tokens, pooling, expected):
    found = vectors([TEXT], folder({"1_Pooling/config.json": pooling}))
    assert found == pytest.approx(unit(expected(tokens)[None]), abs=1e-4)


def test_a_dense_layer_follows_the_pooling(folder, tokens, tmp_path):
    path = folder(
        {
            "modules.json": [{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}],
            "2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
        }
    )
    weights = {"linear.weight": np.eye(8, 384, dtype="f"), "linear.bias": np.ones(8, "f")}
    save_file(weights, tmp_path / "2_Dense/model.safetensors")
    expected = unit(np.tanh(tokens.mean(axis=0)[None, :8] + 1))
    assert vectors([TEXT], path) == pytest.approx(expected, abs=1e-4)


def test_texts_are_cut_at_the_models_length(folder):
    path = folder({"sentence_bert_config.json": {"max_seq_length": 5}})
    first, second, other = vectors([TEXT, "The central bank closed", "The central park"], path)
    assert first == pytest.approx(second, abs=1e-5)
    assert first @ other < 0.9


def test_rows_keep_their_order_whatever_their_length(model):
    found = vectors(["kitten " * 5000, "Shares fell \ud800", "<b>A cat</b>", TEXT])
    assert np.linalg.norm(found, axis=1) == pytest.approx(1, abs=1e-4)
    assert (found @ found.T - np.eye(4)).argmax(axis=1).tolist() == [2, 3, 0, 1]


def test_a_corpus_groups_by_meaning_where_no_word_is_shared(model):
    kinds = [
        "puppy kitten pony rabbit hamster goat parrot lamb",
        "mortgage loan invoice tax pension salary debt budget",
    ]
    # Joined into one, the words make a new term, in which only the model sees their meanings.
    texts = ["_".join(some) for kind in kinds for some in [*permutations(kind.split(), 3)][:150]]
    result = corymb.cluster(texts, k=2, vectors="encoder", language="en")
    assert result.meta["vectors"] == "encoder"
    assert sorted(one.documents for one in result.clusters) == [[*range(150)], [*range(150, 300)]]


def test_a_wrong_model_is_named(model, tmp_path):
    with pytest.raises(corymb.InputError, match="has no ONNX file"):
        vectors([TEXT], str(tmp_path))
    with pytest.raises(corymb.InputError, match="is no folder"):
        vectors([TEXT], str(tmp_path / "missing"))
    (tmp_path / "model.onnx").write_text("not a network")
    with pytest.raises(corymb.InputError, match="could not be loaded"):
        vectors([TEXT], str(tmp_path))


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(corymb.InputError, match=r"pip install 'corymb\[encoder\]'"):
        corymb.cluster([TEXT], vectors="encoder", encoder="any/model")

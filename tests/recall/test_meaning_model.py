import json
import math
import os
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from small_model import NAME
from threadpoolctl import threadpool_info, threadpool_limits

from teaparty_site.recall.meaning.bert import gelu
from teaparty_site.recall.meaning.model import ModelUnavailable, load_model
from teaparty_site.recall.meaning.model_files import FILES

TEXTS = [
    "The cat sleeps.",
    "The dog barks.",
    "A tax form.",
    "",
    "猫在睡觉",
    "We met at noon. " * 9,
    "tea " * 400,
]


@pytest.fixture(scope="module")
def model(small_model):
    return load_model(small_model)


@pytest.fixture
def variant(small_model, tmp_path):
    """A copy of the model in which one file has other settings, other bytes, or is missing."""

    def make(name, change):
        (tmp_path / "1_Pooling").mkdir()
        for file in set(FILES) - {name}:
            (tmp_path / file).symlink_to(small_model / file)
        if isinstance(change, dict):
            change = json.dumps(json.loads((small_model / name).read_bytes()) | change).encode()
        if change is not None:
            (tmp_path / name).write_bytes(change)
        return tmp_path

    return make


def test_vectors_are_those_of_sentence_transformers(model):
    # The first values that sentence-transformers gives for this text.
    expected = [0.092992, 0.013539, -0.024726, 0.094886]
    assert model.embed(["The cat sleeps."])[0, :4] == pytest.approx(expected, abs=1e-5)


def test_every_text_gets_a_unit_row(model):
    vectors = model.embed([*TEXTS, "half a character \ud83d"])
    assert (vectors.shape, vectors.dtype) == ((8, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-6)
    assert model.embed([]).shape == (0, 384)


@pytest.mark.parametrize("threads", [1, 4])
def test_a_vector_depends_on_its_own_text_alone(model, threads, monkeypatch):
    alone = {text: model.embed([text]).tobytes() for text in TEXTS}
    assert len(set(alone.values())) == len(TEXTS)
    batch = [*TEXTS[:3] * 7, *reversed(TEXTS)]
    monkeypatch.setattr(os, "cpu_count", lambda: threads)
    with threadpool_limits(threads):
        assert [row.tobytes() for row in model.embed(batch)] == [alone[text] for text in batch]
        assert all(
            pool["num_threads"] == 1 for pool in threadpool_info() if pool["user_api"] == "blas"
        )


def test_gelu_is_close_to_its_definition():
    x = np.concatenate([np.linspace(-12, 12, 4001), [-500, 500]]).astype(np.float32)
    exact = [value * (1 + math.erf(value / math.sqrt(2))) / 2 for value in x.tolist()]
    assert gelu(x[None])[0] == pytest.approx(exact, abs=4e-6)


def test_the_models_own_length_is_followed(model, variant):
    short = load_model(variant("sentence_bert_config.json", {"max_seq_length": 4}))
    assert np.array_equal(short.embed(["green tea with milk"]), model.embed(["green tea"]))
    assert short.identity != model.identity


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        (
            {"pooling_mode_mean_tokens": False, "pooling_mode_cls_token": True},
            [0.041842, 0.032767, -0.005781, 0.075019],
        ),
        ({"pooling_mode": "max"}, [0.100597, 0.019228, -0.002513, 0.055794]),
    ],
)
def test_the_models_own_pooling_is_followed(variant, pooling, expected):
    vector = load_model(variant("1_Pooling/config.json", pooling)).embed(["The cat sleeps."])[0]
    assert vector[:4] == pytest.approx(expected, abs=1e-5)


def test_weights_may_be_of_half_precision(model, small_model, variant):
    folder = variant("model.safetensors", None)
    weights = load_file(small_model / "model.safetensors")
    save_file(
        {name: w.astype(np.float16) for name, w in weights.items()}, folder / "model.safetensors"
    )
    assert load_model(folder).embed(["tea"]) == pytest.approx(model.embed(["tea"]), abs=1e-3)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("config.json", {"model_type": "mpnet"}, "architecture `mpnet`; supported: bert"),
        ("config.json", {"hidden_act": "relu"}, "activation `relu`"),
        ("config.json", {"num_hidden_layers": 7}, "cannot be read: .*layer.6"),
        ("config.json", b"{", "cannot be read: .*config.json"),
        ("config.json", b"[]", "cannot be read"),
        ("1_Pooling/config.json", {"pooling_mode_max_tokens": True}, r"pooling `mean\+max`"),
        (
            "modules.json",
            b'[{"type": "x.Transformer"}, {"type": "x.Pooling"}, {"type": "x.Dense"}]',
            "Dense",
        ),
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", b"version https://git-lfs", "cannot be read"),
        ("tokenizer.json", b"", "cannot be read"),
    ],
)
def test_a_model_that_cannot_be_run_is_refused_with_the_cause(variant, file, change, message):
    with pytest.raises(ModelUnavailable, match=message):
        load_model(variant(file, change))


def test_a_missing_folder_is_not_sought_on_the_hub(tmp_path):
    with pytest.raises(ModelUnavailable, match="neither a folder nor a name"):
        load_model(tmp_path / "gone")


def test_a_model_that_is_not_cached_needs_the_network():
    with pytest.raises(ModelUnavailable, match="could not be downloaded"):
        load_model("nobody/nothing")  # conftest.py has switched the hub's client offline


def test_a_missing_extra_is_named(small_model, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(ModelUnavailable, match=r"pip install .*\[semantic\]"):
        load_model(small_model)


def test_a_cached_model_loads_by_name_without_the_hubs_client(model):
    script = f"""
import sys
from teaparty_site.recall.meaning.model import load_model
model = load_model({NAME!r})
print(model.identity, model.embed(["tea"]).tobytes().hex(), "huggingface_hub.file_download" in sys.modules)
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert said == [model.identity, model.embed(["tea"]).tobytes().hex(), "False"]

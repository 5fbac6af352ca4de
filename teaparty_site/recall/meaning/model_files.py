"""Finds a model's files, in a folder or on the Hugging Face hub, and reads its configuration."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from teaparty_site.base.errors import TeaPartyError

CONFIGURATION = (
    "config.json",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
    "1_Pooling/config.json",
)
TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"
FILES = (*CONFIGURATION, TOKENIZER, WEIGHTS)
_CHOOSE = "\n  help: choose a BERT model in the format of sentence-transformers"
_POOLING = {"mean_tokens": "mean", "cls_token": "cls", "max_tokens": "max"}


class ModelUnavailable(TeaPartyError):
    """The extra is not installed, or the model cannot be found, read or run."""


@dataclass(frozen=True)
class Configuration:
    layers: int
    heads: int
    epsilon: float
    max_tokens: int
    lower_case: bool
    pooling: str  # "mean", "cls" or "max"


def model_folder(name: str) -> Path:
    """The folder with all of a model's files. The hub is asked only if its cache lacks some."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
            raise ModelUnavailable(
                f"the model `{name}` is neither a folder nor a name on the hub"
                "\n  help: name a folder that exists, or write `owner/model`"
            )
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the client is imported
        folder = _cached(name) or _downloaded(name)
    _require(FILES, folder, name)
    return folder


def read_configuration(folder: Path, name: str) -> Configuration:
    """Refuses a model that `bert.py` would compute wrongly."""
    _require(CONFIGURATION, folder, name)
    bert, modules, sentence, tokenizer, pooling = (_json(folder / file) for file in CONFIGURATION)
    steps = [module["type"].rpartition(".")[2] for module in modules]
    # Older models have a flag for each kind of pooling, and newer ones name the kind.
    flags = [key.removeprefix("pooling_mode_") for key, on in pooling.items() if on is True]
    mode = pooling.get("pooling_mode") or "+".join(
        _POOLING.get(flag, flag) for flag in flags if flag != "include_prompt"
    )
    for what, found, supported in (
        ("architecture", bert.get("model_type"), ["bert"]),
        ("activation", bert.get("hidden_act", "gelu"), ["gelu"]),
        ("position embedding", bert.get("position_embedding_type", "absolute"), ["absolute"]),
        ("steps", "+".join(step for step in steps if step != "Normalize"), ["Transformer+Pooling"]),
        ("pooling", mode, [*_POOLING.values()]),
    ):
        if found not in supported:
            raise ModelUnavailable(
                f"the model `{name}` has the {what} `{found}`;"
                f" supported: {', '.join(supported)}{_CHOOSE}"
            )
    positions = bert["max_position_embeddings"]
    length = sentence.get("max_seq_length") or tokenizer.get("model_max_length") or positions
    return Configuration(
        layers=bert["num_hidden_layers"],
        heads=bert["num_attention_heads"],
        epsilon=bert.get("layer_norm_eps", 1e-12),
        max_tokens=min(length, positions),
        lower_case=sentence.get("do_lower_case", False),
        pooling=mode,
    )


def _json(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error


def _require(files: tuple[str, ...], folder: Path, name: str) -> None:
    if missing := [file for file in files if not (folder / file).is_file()]:
        raise ModelUnavailable(f"the model `{name}` has no {', '.join(missing)}{_CHOOSE}")


def _cached(name: str) -> Path | None:
    # Follow the cache's documented layout: importing the client's own look-up takes 0.5 s.
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    if not (main := repository / "refs/main").is_file():
        return None
    folder = repository / "snapshots" / main.read_text(encoding="utf-8").strip()
    return folder if all((folder / file).is_file() for file in FILES) else None


def _downloaded(name: str) -> Path:
    from huggingface_hub import snapshot_download

    def fetch(files: tuple[str, ...]) -> Path:
        try:
            return Path(snapshot_download(name, allow_patterns=[*files]))
        except Exception as error:  # the hub's, its HTTP client's and the disk's share no base
            cause = str(error).strip().partition("\n")[0]
            raise ModelUnavailable(
                f"the model `{name}` could not be downloaded: {cause}"
                "\n  help: check the name and the network, or name a folder that holds the model"
            ) from error

    read_configuration(fetch(CONFIGURATION), name)  # refuse before the large download
    return fetch(FILES)

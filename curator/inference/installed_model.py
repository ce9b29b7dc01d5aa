"""The embedding model on this machine. It is fetched only when the person asks, and then used offline."""

import hashlib
import json
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from curator.config import data_folder
from curator.errors import CuratorError
from curator.text.display import one_line

if TYPE_CHECKING:
    from curator.inference.embedding import Embedder

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
EXTRA_REMEDY = 'Run `pip install ".[search]"` in a clone of memcurate.'

_VOCABULARY, _WEIGHTS, _ABOUT = "tokenizer.json", "model.onnx", "about.json"
_PUBLISHED_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


@dataclass(frozen=True, slots=True)
class InstalledModel:
    name: str
    """Its name on Hugging Face, or the folder that it was copied from."""
    digest: str
    """Vectors can be compared only if the same digest made them."""

    def load(self) -> "Embedder":
        return _load(_folder())


def has_extra() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


def require_extra() -> None:
    if not has_extra():
        raise CuratorError("Search by meaning needs the `search` extra", EXTRA_REMEDY)


def installed_model() -> InstalledModel | None:
    try:
        return InstalledModel(**json.loads((_folder() / _ABOUT).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def install_model(source: str) -> InstalledModel:
    """Copy a model from a folder or from Hugging Face. The one before it stays until the new one has run."""
    data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="model-", dir=data_folder()) as scratch:
        published, new = Path(os.path.expanduser(source)), Path(scratch, "new")  # noqa: PTH111 (It never raises.)
        if os.path.isdir(published):  # noqa: PTH112
            source = str(published.resolve())
        else:
            published = _download(source, Path(scratch, "download"))
        weights = next((name for name in _PUBLISHED_WEIGHTS if (published / name).is_file()), None)
        if not weights or not (published / _VOCABULARY).is_file():
            raise CuratorError(
                f"{source} holds no ONNX model with its tokenizer",
                f"It needs {_VOCABULARY} and one of {', '.join(_PUBLISHED_WEIGHTS)}.",
            )
        new.mkdir()
        shutil.copyfile(published / weights, new / _WEIGHTS)
        shutil.copyfile(published / _VOCABULARY, new / _VOCABULARY)
        _load(new, source)
        with (new / _WEIGHTS).open("rb") as file:
            model = InstalledModel(source, hashlib.file_digest(file, "sha256").hexdigest()[:16])
        (new / _ABOUT).write_text(json.dumps(asdict(model)))
        remove_model()
        new.rename(_folder())
    return model


def remove_model() -> bool:
    """Delete the model, and tell whether there was one."""
    was_there = _folder().exists()
    if was_there:
        shutil.rmtree(_folder())
    return was_there


def _folder() -> Path:
    return data_folder() / "embedding-model"


def _load(folder: Path, name: str = "") -> "Embedder":
    from curator.inference.embedding import Embedder

    try:
        return Embedder(folder / _WEIGHTS, folder / _VOCABULARY)
    except Exception as error:  # Neither of its libraries has a narrower class for its errors.
        raise CuratorError(
            f"Cannot run the embedding model in {name or folder}: {one_line(str(error), 200)}",
            f"Install another, such as `memcurate embed {DEFAULT_MODEL}`, or run `memcurate embed --remove`.",
        ) from None


def _download(name: str, folder: Path) -> Path:
    """The library shows its own progress bar."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        hf_hub_download(name, _VOCABULARY, local_dir=folder)
        for weights in _PUBLISHED_WEIGHTS:
            with suppress(RemoteEntryNotFoundError):
                hf_hub_download(name, weights, local_dir=folder)
                break
    except Exception as error:  # The library lets the errors of its HTTP client through.
        raise CuratorError(
            f"{name} is no folder, and Hugging Face did not give it: {one_line(str(error), 200)}",
            "Check the name and the network, or name a folder that holds the model.",
        ) from None
    return folder

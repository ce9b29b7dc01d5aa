"""Turns texts into vectors with a small ONNX model, and compares them. Importing this takes a third of a second."""

import os
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

# ONNX Runtime reports to its makers unless it is told otherwise before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
if sys.modules.get("numpy", sys) is None:  # The command hides it, so that sqlite-utils does not import it.
    del sys.modules["numpy"]

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

_STORED = np.dtype("<f2")
_MOST_TOKENS = 256
_MOST_CHARACTERS = 2000
_LEAST_SHARE_IN_WORDS = 0.4
_ERRORS_ONLY = 3
_ROWS_COMPARED_AT_ONCE = 256
_TYPICALITY_WEIGHT = 0.5
"""In full, it would hide the subject that most of a project's memories are about."""


class Embedder:
    """Runs a sentence-transformers model that averages its tokens' vectors."""

    def __init__(self, weights: Path, vocabulary: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ERRORS_ONLY
        options.intra_op_num_threads = 1  # One short text is too little work to share.
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]
        self.width = len(self._average(self._tokenizer.encode("A first text.").ids))

    def embed(self, text: str) -> bytes:
        """Return a vector of length 1, or zeros for a text in a script that the model was not trained on.

        Texts go one at a time, because a quantised model's result depends on the others in a batch.
        """
        text = text[:_MOST_CHARACTERS].encode(errors="replace").decode()
        ids = self._tokenizer.encode(text, encode_special_tokens=True).ids
        if not self._reads_words(ids):
            return np.zeros(self.width, _STORED).tobytes()
        vector = self._average(ids)
        return bytes((vector / np.linalg.norm(vector)).astype(_STORED))

    def _average(self, ids: list[int]) -> NDArray[np.float32]:
        row = np.array([ids], np.int64)
        given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        (tokens,) = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return np.asarray(tokens.mean(axis=0), np.float32)

    def _reads_words(self, ids: list[int]) -> bool:
        """A model spells a foreign script letter by letter, and then finds all such texts alike."""
        tokens = self._tokenizer.decode_tokens(ids, skip_special_tokens=True)
        letters = [sum(map(str.isalpha, token)) for token in tokens]
        unknown = len(ids) - len(tokens) - 2  # Two special tokens frame every text.
        in_words = sum(length for length in letters if length > 1)
        return in_words > _LEAST_SHARE_IN_WORDS * (sum(letters) + unknown)


class VectorTable:
    """Holds vectors by key. A matrix product is index enough."""

    def __init__(self, vectors: Mapping[int, bytes], width: int) -> None:
        self._keys = sorted(vectors)
        self._places = {key: place for place, key in enumerate(self._keys)}
        self._matrix = _unpacked(b"".join(vectors[key] for key in self._keys)).reshape(-1, width)

    def closeness(self, vector: bytes, most: int, least: float, also: Iterable[int]) -> dict[int, float]:
        """Score the nearest keys that have a cosine of `least`, and those in `also` however far they are."""
        query = _unpacked(vector)
        if not query.any():
            return {}
        cosines = self._matrix @ query
        scores = cosines - _TYPICALITY_WEIGHT * self._typicality
        asked = {key: float(scores[self._places[key]]) for key in also if key in self._places}
        return self._best(scores, cosines >= least, most) | asked

    def neighbours(self, most: int, least: float) -> dict[int, dict[int, float]]:
        found = {}
        for start in range(0, len(self._keys), _ROWS_COMPARED_AT_ONCE):
            block = self._matrix[start : start + _ROWS_COMPARED_AT_ONCE] @ self._matrix.T
            for place, cosines in enumerate(block, start):
                cosines[place] = -1
                found[self._keys[place]] = self._best(cosines, cosines >= least, most)
        return found

    @cached_property
    def _typicality(self) -> NDArray[np.float32]:
        """How far each text's mean cosine with all lies above the average. A vague text is near every query."""
        has_vector = self._matrix.any(axis=1)
        centre = self._matrix.sum(axis=0) / max(int(has_vector.sum()), 1)
        return np.where(has_vector, self._matrix @ centre - centre @ centre, 0)

    def _best(self, scores: NDArray[np.float32], is_near: NDArray[np.bool_], most: int) -> dict[int, float]:
        near = np.flatnonzero(is_near)
        best = near[np.argsort(-scores[near], kind="stable")[:most]]
        return {self._keys[place]: float(scores[place]) for place in best}


def _unpacked(stored: bytes) -> NDArray[np.float32]:
    return np.frombuffer(stored, _STORED).astype(np.float32)

"""The sentence encoder: a transformer run by ONNX Runtime, from a model hub or a folder."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path

import numpy as np

from ilk.arrays import Array
from ilk.errors import IlkError, needs_extra

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
# What sentence-transformers cuts this model's input to.
DEFAULT_TOKENS = 256

TOKENIZER_FILE = "tokenizer.json"
# 8-bit weights are a quarter of the size and faster on a CPU, but slower on a GPU.
QUANTISED_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx")
FLOAT_FILES = ("onnx/model.onnx", "model.onnx")
CUDA_PROVIDER = "CUDAExecutionProvider"
GPU_PROVIDERS = (CUDA_PROVIDER, "ROCMExecutionProvider", "DmlExecutionProvider")
# An 8-bit network scales each batch as a whole, so a text's vector would depend on its
# neighbours. A CPU gains little from batches, and takes one text at a time.
CPU_BATCH_TOKENS = 1
GPU_BATCH_TOKENS = 32768
# Tokenising is slow, and a token is seldom longer than this, so the rest is cut beforehand.
CHARACTERS_PER_TOKEN = 12


class Encoder:
    """Turns texts into unit vectors. `model` is a hub name or a folder; 0 threads means all."""

    def __init__(
        self,
        model: str = DEFAULT_ENCODER,
        *,
        threads: int = 0,
        download: bool = True,
        gpu: bool = True,
    ) -> None:
        with needs_extra("embed", "the transformer"):
            import onnxruntime
            from tokenizers import Tokenizer

        offered = onnxruntime.get_available_providers()
        gpus = [name for name in GPU_PROVIDERS if gpu and name in offered]
        if CUDA_PROVIDER in gpus:
            # Else CUDA's libraries are not found where pip put them. It prints what is missing.
            with redirect_stdout(sys.stderr):
                onnxruntime.preload_dlls()
        tokenizer_file, network_file = model_files(model, download=download, for_gpu=bool(gpus))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(tokenizer_file)
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                network_file, options, providers=[*gpus, "CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a base class for its errors.
            raise IlkError(
                f"{model} is not a usable encoder: {str(error).splitlines()[0]} {_by_hand(model)}"
            ) from error
        # A provider that is installed but finds no device is dropped from the session.
        self.on_gpu = self._session.get_providers()[0] in GPU_PROVIDERS
        self._batch_tokens = GPU_BATCH_TOKENS if self.on_gpu else CPU_BATCH_TOKENS
        self.model = model
        self.dimensions: int = self._pooled(np.array(self._tokenise([""], 2))).shape[1]

    def encode(self, texts: Sequence[str], max_tokens: int = DEFAULT_TOKENS) -> Array:
        """One float32 row for each text, from its first `max_tokens` tokens."""
        tokens = self._tokenise(texts, max_tokens)
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for rows in self._batches(np.array([len(row) for row in tokens])):
            vectors[rows] = self._pooled(np.array([tokens[row] for row in rows]))
        return vectors

    def _tokenise(self, texts: Sequence[str], max_tokens: int) -> list[list[int]]:
        starts = [text[: max_tokens * CHARACTERS_PER_TOKEN] for text in texts]
        rows = (encoding.ids for encoding in self._tokenizer.encode_batch(starts))
        return [ids if len(ids) <= max_tokens else ids[: max_tokens - 1] + ids[-1:] for ids in rows]

    def _batches(self, lengths: Array) -> list[Array]:
        """Rows of one length each, so that no work goes into padding."""
        batches = []
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            size = max(1, self._batch_tokens // length)
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]
        return batches

    def _pooled(self, ids: Array) -> Array:
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        inputs = {wanted.name: known[wanted.name] for wanted in self._session.get_inputs()}
        means: Array = self._session.run(None, inputs)[0].mean(axis=1)
        units: Array = means / np.linalg.norm(means, axis=1, keepdims=True)
        return units


def model_files(model: str, *, download: bool = True, for_gpu: bool = False) -> tuple[Path, Path]:
    """The tokenizer and the network. The hub is asked only if they are not on disk."""
    networks = FLOAT_FILES + QUANTISED_FILES if for_gpu else QUANTISED_FILES + FLOAT_FILES
    folder = Path(model) if Path(model).is_dir() else _cached(model)
    files = _files_in(folder, networks) if folder else None
    if files is None and download and not Path(model).is_dir():
        files = _files_in(_downloaded(model, networks), networks)
    if files is None:
        raise IlkError(f"{model} has no tokenizer and ONNX network on disk. {_by_hand(model)}")
    return files


def _files_in(folder: Path, networks: Sequence[str]) -> tuple[Path, Path] | None:
    present = [folder / name for name in networks if (folder / name).is_file()]
    tokenizer = folder / TOKENIZER_FILE
    return (tokenizer, present[0]) if present and tokenizer.is_file() else None


def _cached(model: str) -> Path | None:
    with needs_extra("embed", "the transformer"):
        from huggingface_hub import try_to_load_from_cache

    try:
        tokenizer = try_to_load_from_cache(model, TOKENIZER_FILE)
    except ValueError as error:
        raise IlkError(
            f"{model} is neither a folder nor a hub name (owner/model). Check its spelling."
        ) from error
    return Path(tokenizer).parent if isinstance(tokenizer, str) else None


def _downloaded(model: str, networks: Sequence[str]) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        folder = Path(hf_hub_download(model, TOKENIZER_FILE)).parent
        for name in networks:
            with suppress(RemoteEntryNotFoundError):
                hf_hub_download(model, name)
                break
    except Exception as error:  # The hub's client passes on its transport's errors.
        raise IlkError(
            f"{model} could not be downloaded ({type(error).__name__}). {_by_hand(model)}"
        ) from error
    return folder


def _by_hand(model: str) -> str:
    return (
        f"Put {TOKENIZER_FILE} and {QUANTISED_FILES[0]} (or {FLOAT_FILES[-1]}) in a folder, "
        f"and give that folder as --model in place of {model}."
    )

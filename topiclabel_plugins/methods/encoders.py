"""Text encoders: a model from the hub or a folder, or an object of the user's."""

import json
import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.notices import require, warn
from topiclabel_plugins.common.arrays import in_threads, ratio
from topiclabel_plugins.common.progress import Progress

Encode = Callable[[Sequence[str]], Any]

ENGLISH = "Xenova/all-MiniLM-L6-v2"
_ORIGINAL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# In order of preference: eight-bit weights are a quarter of the download, and twice as fast.
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER, _MODULES, _POOLING = "tokenizer.json", "modules.json", "1_Pooling/config.json"
_MOST_TOKENS, _TOKENS_IN_A_BATCH, _TEXTS_AT_A_TIME = 128, 256, 2048


class OnnxEncoder:
    """A sentence encoder that was exported to ONNX, with mean or first-token pooling."""

    def __init__(self, folder: Path, graph: str) -> None:
        runtime = require("onnxruntime", "embeddings")
        tokenizers = require("tokenizers", "embeddings")
        options = runtime.SessionOptions()
        # Batches run side by side, each on one thread, so no sum depends on the number of threads.
        options.intra_op_num_threads = 1
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / _TOKENIZER))
            self._session = runtime.InferenceSession(
                str(folder / graph), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Both libraries raise bare exceptions.
            raise OSError(
                f"Cannot load the encoder in {folder}: {error} Fetch it again."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._takes_first = _pooling(folder) == "cls"

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        # One text at a time, since the tokenizer's own thread pool ignores the user's limits.
        tokens = [self._tokenizer.encode(text).ids or [0] for text in texts]
        order = sorted(range(len(texts)), key=lambda i: (len(tokens[i]), texts[i]))
        batches = []
        # Texts of one length need no padding.
        for length, group in groupby((tokens[i] for i in order), len):
            rows, step = np.array(list(group), np.int64), _TOKENS_IN_A_BATCH // length
            batches += [rows[start : start + step] for start in range(0, len(rows), step)]
        return np.concatenate(list(in_threads(self._run, batches)))[np.argsort(order)]

    def _run(self, ids: np.ndarray) -> np.ndarray:
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        feed = {wanted.name: inputs[wanted.name] for wanted in self._session.get_inputs()}
        states = self._session.run(None, feed)[0]
        if states.ndim == 2:
            return states
        return states[:, 0] if self._takes_first else states.mean(axis=1)


def as_encoder(model: Any) -> Encode:
    """Return the function with which an encoder object turns a list of texts into vectors."""
    for name in ("encode", "embed_documents", "embed"):
        if callable(method := getattr(model, name, None)):
            return method
    if callable(model) and not isinstance(model, type):
        return model
    raise TypeError(
        f"A {type(model).__name__} is no text encoder. Pass a model's name, a folder, an object "
        'with an encode method, a function from texts to vectors, or "own" for BERTopic\'s.'
    )


def unit_vectors(encode: Encode, texts: Sequence[str], progress: Progress) -> np.ndarray:
    """Return a vector of length 1, or of zeros, for each text. Each is encoded once."""
    valid = [text.encode(errors="replace").decode() for text in texts]
    distinct, blocks = sorted(dict.fromkeys(valid), key=len), []
    for start in range(0, len(distinct), _TEXTS_AT_A_TIME):
        block = distinct[start : start + _TEXTS_AT_A_TIME]
        blocks.append(unit_length(_checked(encode(block), len(block))))
        progress.advance("Encoding", len(block), len(distinct))
    row = {text: number for number, text in enumerate(distinct)}
    return np.concatenate(blocks)[[row[text] for text in valid]]


def _checked(found: Any, count: int) -> np.ndarray:
    try:
        vectors = np.asarray(found.toarray() if sparse.issparse(found) else list(found), np.float32)
    except (TypeError, ValueError):
        vectors = np.zeros(0, np.float32)
    if vectors.ndim != 2 or len(vectors) != count or not np.isfinite(vectors).all():
        raise ValueError(
            f"The encoder did not return one vector of finite numbers for each of {count:,} "
            "texts. It must take a list of strings and give an array of texts × dimensions."
        )
    return vectors


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Scale each non-zero vector to length 1."""
    return vectors * ratio(1, np.linalg.norm(vectors, axis=-1, keepdims=True))


def default_for(language: str | None) -> Encode:
    """Load the default encoder for a language."""
    if language != "en":
        return load(MULTILINGUAL)
    try:
        return load(ENGLISH)
    except OSError:
        # BERTopic's users have the same model in another format.
        if not (folder := _local_copy(require("huggingface_hub", "embeddings"), _ORIGINAL)):
            raise
    warn(f"{ENGLISH} could not be loaded, so {_ORIGINAL} is used. A few labels may differ.")
    return load(folder)


def load(model: str | os.PathLike[str]) -> Encode:
    """Load an encoder from a folder or else by its name on the hub."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if graph := _graph(folder):
            return OnnxEncoder(folder, graph)
        if _has_weights(folder):
            return _with_torch(str(folder))
        raise FileNotFoundError(
            f"{folder} holds no encoder. It needs {_TOKENIZER} with model.onnx or onnx/model.onnx "
            "(pooled by the mean or the first token), or a model that sentence-transformers saved."
        )
    if not isinstance(model, str) or model.startswith((".", "/", "~")) or model.count("/") > 1:
        raise FileNotFoundError(f"There is no folder {folder}. Pass the folder of an encoder.")
    return _from_hub(model if "/" in model else f"sentence-transformers/{model}")


@lru_cache(maxsize=2)
def _from_hub(name: str) -> Encode:
    hub = require("huggingface_hub", "embeddings")
    try:
        folder = _local_copy(hub, name) or _download_onnx(hub, name)
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        raise OSError(
            f"There is no local copy of the encoder {name}, and it could not be downloaded "
            f"({type(error).__name__}). Check the name and the connection, or pass a folder that "
            "holds the model: Embeddings(folder)."
        ) from error
    return load(folder) if folder else _with_torch(name)


def _local_copy(hub: Any, name: str) -> Path | None:
    if not isinstance(tokenizer := hub.try_to_load_from_cache(name, _TOKENIZER), str):
        return None
    folder = Path(tokenizer).parent
    is_usable = _graph(folder) or (_has_weights(folder) and find_spec("sentence_transformers"))
    return folder if is_usable else None


def _download_onnx(hub: Any, name: str) -> Path | None:
    files = hub.list_repo_files(name)
    graphs = [graph for graph in _GRAPHS if graph in files]
    if not graphs or _TOKENIZER not in files:
        return None
    folder = Path(hub.hf_hub_download(name, _TOKENIZER)).parent
    # The graph comes last, so that a copy which has it is whole. Large ones keep weights apart.
    for file in (_MODULES, _POOLING, f"{graphs[0]}_data", graphs[0]):
        if file in files and _pooling(folder):
            hub.hf_hub_download(name, file)
    return folder if _graph(folder) else None


def _with_torch(name: str) -> Encode:
    library = require("sentence_transformers", "sentence-transformers")
    model = library.SentenceTransformer(name)
    return lambda texts: model.encode(list(texts), batch_size=128, show_progress_bar=False)


def _graph(folder: Path) -> str | None:
    if not ((folder / _TOKENIZER).is_file() and _pooling(folder)):
        return None
    return next((graph for graph in _GRAPHS if (folder / graph).is_file()), None)


def _has_weights(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("model.safetensors", "pytorch_model.bin"))


def _pooling(folder: Path) -> str | None:
    """Return "mean" or "cls", or None if the model does more to its tokens' vectors than that."""

    def read(name: str) -> Any:
        return json.loads((folder / name).read_bytes()) if (folder / name).is_file() else {}

    steps = {module["type"].rpartition(".")[2] for module in read(_MODULES)}
    if steps - {"Transformer", "Pooling", "Normalize"}:
        return None
    config = read(_POOLING)
    flags = [key for key, on in config.items() if key.startswith("pooling_mode_") and on is True]
    mode = config.get("pooling_mode") or "+".join(flag.split("_")[2] for flag in flags) or "mean"
    return mode if mode in ("mean", "cls") else None

"""Loading a saved model with its own library."""

import bz2
import gzip
import json
import os
import pickle
import pickletools
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from glob import escape
from itertools import islice
from pathlib import Path
from typing import Any

from topiclabel_adapters.notices import require
from topiclabel_plugins.cli import tomotopy_files
from topiclabel_plugins.cli.weights import read_weights
from topiclabel_plugins.labels.files import load_labels

_PICKLE_SUFFIXES = {".pkl", ".pickle", ".joblib"}
_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}


@dataclass(frozen=True)
class Loaded:
    """A model, ``Topics`` or ``TopicLabels``, and how to save it in the form that it came in."""

    model: Any
    save: Callable[[str], object] | None = None

    @property
    def goes_by_position(self) -> bool:
        """Whether the model knows its documents by their number alone."""
        return any(
            kind.__name__ in ("BERTopic", "LdaSeqModel") for kind in type(self.model).__mro__
        )


def load_model(path: Path, *, offline: bool) -> Loaded:
    """Load whatever ``path`` holds. ``offline`` keeps BERTopic from fetching its encoder."""
    if not path.exists():
        raise FileNotFoundError(f"There is no model at {path}. Check its name and folder.")
    if offline:
        os.environ["HF_HUB_OFFLINE"] = "1"
    if path.is_dir():
        return _by_host(_bertopic_folder, path)
    suffix = path.suffix.lower()
    if suffix == ".json":
        return Loaded(load_labels(path))
    with _UNPACKERS.get(suffix, open)(path, "rb") as file:
        head = file.read(1024)
    if tomotopy_files.is_model(head):
        return _by_host(_tomotopy, path)
    # A file from pickle.dump stands alone. gensim's own save may put others beside it.
    is_plain = suffix in _PICKLE_SUFFIXES and not any(path.parent.glob(f"{escape(path.name)}.*"))
    if not is_plain and (names := _gensim_class(head)):
        return _by_host(partial(_gensim, names[0], names[1]), path)
    if head.startswith(b"\x80") or _PICKLE_SUFFIXES & {*map(str.lower, path.suffixes)}:
        return _by_host(_pickle, path)
    if suffix in _UNPACKERS:
        raise ValueError(
            f"{path} is no saved model. If it is a table, unpack it. From MALLET, give the file "
            "that --topic-word-weights-file writes, not the state."
        )
    return Loaded(read_weights(path))


def _by_host(load: Callable[[Path], Loaded], path: Path) -> Loaded:
    try:
        return load(path.absolute())
    except ImportError:
        raise
    except Exception as error:  # A damaged pickle can raise anything.
        raise ValueError(
            f"Cannot load the model {path} ({type(error).__name__}: {error}). Check that it is "
            "whole, and that any files that were saved with it are beside it."
        ) from error


def _gensim_class(head: bytes) -> list[str]:
    """Return the module and class that a pickle of gensim's begins with, without running it."""
    names: list[str] = []
    try:
        for _, argument, _ in islice(pickletools.genops(head), 6):
            names += argument.split() if isinstance(argument, str) else []
    except ValueError:
        return []
    return names if len(names) == 2 and names[0].startswith("gensim.") else []


def _gensim(module: str, name: str, path: Path) -> Loaded:
    # Each class has a load of its own, which gathers the files that were saved beside it.
    model = getattr(require(module, "gensim"), name).load(str(path))
    return Loaded(model, model.save)


def _tomotopy(path: Path) -> Loaded:
    model = getattr(require("tomotopy", "tomotopy"), tomotopy_files.class_of(path)).load(str(path))
    return Loaded(model, model.save)


def _pickle(path: Path) -> Loaded:
    joblib = require("joblib", "sklearn")
    try:
        model = joblib.load(path)
    except ModuleNotFoundError as error:
        if (host := str(error.name).partition(".")[0]) in ("bertopic", "gensim", "sklearn"):
            require(host, host)
        raise ImportError(f"{path} needs {error.name}, which is not installed.") from error

    def save(target: str) -> None:
        with Path(target).open("wb") as file:
            pickle.dump(model, file)  # Both pickle and joblib read this.

    return Loaded(model, save)


def _bertopic_folder(path: Path) -> Loaded:
    if not (path / "topics.json").is_file():
        raise FileNotFoundError("it is a folder, but BERTopic's topics.json is not in it")
    host = require("bertopic", "bertopic")
    encoder = json.loads((path / "config.json").read_text("utf-8")).get("embedding_model")
    # Labelling needs no encoder. This stops BERTopic from warning that there is none.
    stand_in = None if encoder else require("bertopic.backend", "bertopic").BaseEmbedder()
    model = host.BERTopic.load(str(path), embedding_model=stand_in)
    save = partial(
        model.save,
        serialization="safetensors" if any(path.glob("*.safetensors")) else "pytorch",
        save_embedding_model=encoder or False,
        save_ctfidf=model.c_tf_idf_ is not None,
    )
    return Loaded(model, save)

"""Finding the adapter for a model."""

import importlib
import os
import sys
from collections.abc import Iterator

from topiclabel_adapters.base import Adapter

ENTRY_POINTS = "topiclabel.adapters"
# Each is both a host's import name and the name of our module for it.
_HOSTS = ("gensim", "tomotopy", "bertopic", "sklearn")


def adapter_for(model: object) -> Adapter:
    """Return the adapter that accepts a model: a built-in one, or else another package's.

    Raises
    ------
    TypeError
        If none accepts it.
    """
    for adapter in _built_in():
        if adapter.accepts(model):
            return adapter

    # Slow to import and to scan, so the built-in hosts never pay for it.
    from importlib.metadata import entry_points

    broken = []
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        try:
            adapter = point.load()
        except Exception as error:  # One broken package must not hide the others.
            broken.append(f" The adapter {point.name!r} could not be loaded: {error!r}.")
            continue
        if adapter.accepts(model):
            return adapter
    raise TypeError(_refusal(model) + "".join(broken))


def _built_in() -> Iterator[Adapter]:
    for host in _HOSTS:
        if host in sys.modules:
            yield importlib.import_module(f"topiclabel_adapters.{host}").ADAPTER


def _refusal(model: object) -> str:
    if isinstance(model, type):
        return f"The model is the class {model.__name__} itself. Pass a fitted instance of it."
    kind = type(model).__name__
    if isinstance(model, str | os.PathLike):
        return (
            f"The model is a {kind}. If it is the path of a saved model, load it with its own "
            "library and pass the result."
        )
    if hasattr(model, "best_estimator_"):
        return f"A {kind} is a search over models. Pass its best_estimator_."
    if hasattr(model, "named_steps"):
        return (
            f"This {kind} has no LatentDirichletAllocation, NMF or MiniBatchNMF step. If it sorts "
            "texts into clusters, call label_clusters(texts, assignments)."
        )
    return (
        f"An object of type {kind} is no topic model that this library knows. Pass a fitted "
        "gensim, tomotopy, BERTopic or scikit-learn topic model first and the texts second, or "
        "Topics(phi, vocab) for any other model."
    )

"""Methods by name."""

from dataclasses import fields, is_dataclass
from importlib import import_module
from typing import Any

import numpy as np

from topiclabel_plugins.methods.base import Method

# Each name's module, class and settings. A module is imported only when its method is asked for.
BUILT_IN: dict[str, tuple[str, str, dict[str, Any]]] = {
    "key-phrases": ("key_phrases", "KeyPhrases", {}),
    "zero-order": ("zero_order", "ZeroOrder", {}),
    "embeddings": ("embeddings", "Embeddings", {}),
    "first-order": ("first_order", "FirstOrder", {}),
    "first-order-cosine": ("word_vectors", "WordVectors", {"kind": "pmi"}),
    "cbow": ("word_vectors", "WordVectors", {"kind": "cbow"}),
    "skip-gram": ("word_vectors", "WordVectors", {"kind": "skip-gram"}),
    "letter-trigrams": ("letter_trigrams", "LetterTrigrams", {}),
    "top-words": ("top_words", "TopWords", {}),
}


def as_method(method: Any) -> Method:
    """Check the ``method`` argument, and return it as a method."""
    method = "key-phrases" if method is None else method
    if isinstance(method, Method) and not isinstance(method, type):
        return method
    if isinstance(method, str) and method in BUILT_IN:
        module, name, settings = BUILT_IN[method]
        return as_method(getattr(import_module(f"{__package__}.{module}"), name)(**settings))

    from importlib.metadata import entry_points

    plug_ins = {point.name: point for point in entry_points(group="topiclabel.methods")}
    if isinstance(method, str) and method in plug_ins:
        loaded = plug_ins[method].load()
        return as_method(loaded() if isinstance(loaded, type) else loaded)
    known = ", ".join(map(repr, [*BUILT_IN, *plug_ins]))
    raise ValueError(
        f"method={method!r} is not known. Pass one of {known}, "
        "or an object with settings, such as FirstOrder(mu=0.5)."
    )


def settings_of(method: Method) -> dict[str, Any]:
    """Return a method's settings as JSON's types. Fields not in its repr are left out."""
    if not is_dataclass(method):
        return {}
    values = {field.name: getattr(method, field.name) for field in fields(method) if field.repr}
    values = {name: v.item() if isinstance(v, np.generic) else v for name, v in values.items()}
    return {
        name: value if isinstance(value, str | int | float | None) else type(value).__name__
        for name, value in values.items()
    }

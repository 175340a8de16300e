"""Keeping one BERTopic model's labels in step with its topics.

BERTopic leaves ``custom_labels_`` as it was when topics are renumbered, and ``delete_topics`` fails
if there are any. So the methods that change topics are wrapped, on the labelled object alone. Its
class is untouched, and the wrappers are left out of every copy and pickle of it.
"""

import functools
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from topiclabel_adapters.bertopic_storage import note_edits, set_aside

# Given a model, and whether it keeps its documents, looks after its labels while it changes.
Keeper = Callable[[Any, bool], AbstractContextManager[None]]

_KEEPS_ITS_DOCUMENTS = {
    "merge_topics": True,
    "reduce_topics": True,
    "delete_topics": True,
    "update_topics": True,
    "fit_transform": False,  # Which fit calls.
    "partial_fit": False,
}
_OURS = (*_KEEPS_ITS_DOCUMENTS, "set_topic_labels", "__getstate__")


def watch(model: Any, keeper: Keeper | None) -> None:
    """Run the model's own changes inside ``keeper``, or stop doing so if that is None."""
    for name in _OURS:
        if hasattr(vars(model).get(name), "topiclabel_wrapper"):
            delattr(model, name)
    if keeper is None:
        return
    wrappers = {name: _wrapped(model, name, keeper) for name in _KEEPS_ITS_DOCUMENTS}
    wrappers["set_topic_labels"] = _noting(model)
    wrappers["__getstate__"] = functools.partial(_plain_state, model)
    for name, wrapper in wrappers.items():
        vars(wrapper)["topiclabel_wrapper"] = True
        vars(model).setdefault(name, wrapper)


def _wrapped(model: Any, name: str, keeper: Keeper) -> Callable[..., Any]:
    method = getattr(model, name)

    @functools.wraps(method)
    def change(*args: Any, **kwargs: Any) -> Any:
        with keeper(model, _KEEPS_ITS_DOCUMENTS[name]), set_aside(model):
            return method(*args, **kwargs)

    return change


def _noting(model: Any) -> Callable[..., None]:
    method = model.set_topic_labels

    @functools.wraps(method)
    def set_topic_labels(*args: Any, **kwargs: Any) -> None:
        method(*args, **kwargs)
        note_edits(model)

    return set_topic_labels


def _plain_state(model: Any) -> Any:
    # pickle and copy look __getstate__ up on the object. Classes have one from Python 3.11.
    state = getattr(type(model), "__getstate__", vars)(model)
    return {
        name: value
        for name, value in state.items()
        if name not in _OURS or not hasattr(value, "topiclabel_wrapper")
    }

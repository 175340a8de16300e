"""Labels kept as attributes of a model, made of builtins so that its file loads anywhere."""

import copy
from collections.abc import Mapping
from typing import Any

from topiclabel_adapters.base import Stored, TopicId

# Neither may end in "_": scikit-learn would take an unfitted model for a fitted one.
SHOWN = "topic_labels"
RECORD = "_topic_labels_record"


class AttributeStore:
    """``load`` and ``store`` for a host that saves a model's extra attributes with it."""

    def load(self, model: Any) -> Stored:
        """Return the labels that are on the model."""
        return Stored(as_shown(getattr(model, SHOWN, None)), getattr(model, RECORD, None))

    def store(self, model: Any, labels: Stored) -> None:
        """Replace the labels on the model."""
        put(vars(model), labels)


def put(namespace: dict[str, Any], labels: Stored) -> None:
    """Replace the labels in a dict of attributes with copies of these."""
    fresh: dict[str, Any] = {}
    if labels.record is not None:
        fresh[RECORD] = copy.deepcopy(dict(labels.record))
    if labels.shown or fresh:
        fresh[SHOWN] = dict(labels.shown)
    namespace.update(fresh)
    for name in {SHOWN, RECORD} - fresh.keys():
        namespace.pop(name, None)


def as_shown(value: Any) -> dict[TopicId, str]:
    """Read ``topic_labels`` as a person may have set it: a mapping, or a list in topic order."""
    if value is None:
        return {}
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(
        f"model.{SHOWN} is a {type(value).__name__}. Make it a dict from topic id to label, "
        "or delete it."
    )

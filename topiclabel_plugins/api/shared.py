"""What several calls do alike with their arguments and results."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from topiclabel_adapters.base import Fitted
from topiclabel_adapters.sklearn_features import is_topic_model, steps_of
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.corpus.reading import check_collection, is_missing
from topiclabel_plugins.labels.records import Mixtures
from topiclabel_plugins.scenes.mixing import room_for
from topiclabel_plugins.scenes.record import Scene


def groups(values: Any, texts: Any, name: str) -> tuple[tuple[Any, ...], np.ndarray]:
    """Return the distinct values, sorted if they can be, and the position of each text's, or -1."""
    check_collection(values, name)
    if hasattr(values, "iloc") and hasattr(texts, "iloc") and not values.index.equals(texts.index):
        raise ValueError(
            f"texts and {name} are Series with different indexes, so it is not clear which go "
            "together. Pass two columns of one table, or two lists in the same order."
        )
    items = [
        value.item() if isinstance(value, np.number | np.str_ | np.bool_) else value
        for value in values
    ]
    try:
        distinct = [v for v in dict.fromkeys(items) if not (is_missing(v) or v != v)]
    except TypeError:
        raise TypeError(f"{name} must have one hashable value for each text.") from None
    if not distinct:
        raise ValueError(f"{name} has no values. Pass one for each text.")
    with suppress(TypeError):
        distinct = sorted(distinct)
    index = {value: position for position, value in enumerate(distinct)}
    return tuple(distinct), np.array([index.get(item, -1) for item in items], int)


def host_name(host: Any) -> str | None:
    """Return a model's library and class. Of a pipeline, that is its topic model's."""
    kind = type(next(filter(is_topic_model, steps_of(host)), host))
    return None if host is None else f"{kind.__module__.partition('.')[0]}.{kind.__name__}"


def mixtures_of(scene: Scene) -> Any:
    """Return a function that gives θ for all the texts, which is worked out only if asked for."""
    if not scene.has_texts:
        return None
    # A bare copy lets go of the working arrays, which are far larger than the texts.
    bare = replace(scene, corpus=replace(scene.corpus), progress=Progress())
    return cache(partial(_mixtures, bare))


def _mixtures(scene: Scene) -> Mixtures:
    theta = scene.mix(replace(scene), room_for(len(scene.corpus)))
    return Mixtures(theta, scene.ids, scene.corpus.index)


def positions_of(fitted: Fitted, only: Any) -> list[int]:
    """Check the ``only`` argument, and return the positions of its topics."""
    if only is None:
        return list(range(len(fitted.ids)))
    index = {topic: position for position, topic in enumerate(fitted.ids)}
    wanted = [only] if isinstance(only, str) or not hasattr(only, "__iter__") else list(only)
    if unknown := [topic for topic in wanted if topic not in index]:
        known = ", ".join(map(repr, fitted.ids[:10])) + (", …" if len(index) > 10 else "")
        raise ValueError(
            f"only has {unknown[0]!r}, which is no topic of this model. Its ids are {known}."
        )
    return sorted({index[topic] for topic in wanted})

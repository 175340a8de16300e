"""BERTopic's topics over time, with a label for each period."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import topiclabel_plugins
from topiclabel_adapters.bertopic import ADAPTER
from topiclabel_adapters.bertopic_storage import topic_ids
from topiclabel_adapters.notices import require

if TYPE_CHECKING:
    import pandas as pd


def label_over_time(
    model: Any,
    texts: Iterable[str],
    timestamps: Iterable[Any],
    *,
    nr_bins: int | None = None,
    datetime_format: str | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """Return BERTopic's ``topics_over_time`` frame, with each period's label in ``Words``.

    ``model.visualize_topics_over_time(frame, custom_labels=True)`` then shows a topic's label in
    the legend, and its label for a period on hover. The model is not changed.

    Parameters
    ----------
    model : fitted BERTopic model
    texts : iterable of str
        The texts that it was fitted on, in that order.
    timestamps : iterable of numbers, dates or strings
        One for each text.
    nr_bins, datetime_format
        As for ``model.topics_over_time``.
    **options
        Passed to ``label_slices``.

    Returns
    -------
    pandas.DataFrame
        ``Topic``, ``Words``, ``Frequency`` and ``Timestamp``, for each topic that a period has.
    """
    if not ADAPTER.accepts(model):
        raise TypeError(
            f"label_over_time makes BERTopic's frame, and this is a {type(model).__name__}. "
            "For other models, use label_slices(model, texts, by=timestamps)."
        )
    pandas = require("pandas", "bertopic")
    topic_ids(model)  # Refuses an unfitted model.
    stamps = pandas.Series(list(timestamps)).infer_objects()
    if len(stamps) != len(model.topics_) or stamps.isna().any():
        raise ValueError(
            f"There are {stamps.count():,} timestamps for the model's {len(model.topics_):,} "
            "documents. Pass one for each, with none missing."
        )
    if isinstance(stamps.iloc[0], str):
        stamps = pandas.to_datetime(stamps, format=datetime_format)
    if nr_bins:
        stamps = pandas.Series(pandas.IntervalIndex(pandas.cut(stamps, nr_bins)).left)

    numbers, periods = pandas.factorize(stamps, sort=True)
    slices = topiclabel_plugins.label_slices(model, texts, numbers.tolist(), **options)
    sizes = pandas.DataFrame({"period": numbers, "topic": model.topics_}).value_counts()
    rows = [
        (topic, slices[period][topic], size, periods[period])
        for (period, topic), size in sizes.sort_index().items()
        if topic in slices[period]
    ]
    return pandas.DataFrame(rows, columns=["Topic", "Words", "Frequency", "Timestamp"])

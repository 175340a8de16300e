"""Labels as pandas frames."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from topiclabel_adapters.base import TopicId
from topiclabel_adapters.notices import require
from topiclabel_adapters.topics import row_blocks
from topiclabel_plugins.labels.records import Entry, Mixtures

if TYPE_CHECKING:
    import pandas as pd


def topic_frame(entries: Sequence[Entry]) -> "pd.DataFrame":
    """Return a row for each topic."""
    return require("pandas", "pandas").DataFrame(
        {
            "topic": [entry.id for entry in entries],
            "label": [entry.text for entry in entries],
            "share": np.array([entry.share for entry in entries], dtype=float),
            "top_words": [[word for word, _ in entry.top_words] for entry in entries],
            "alternatives": [list(entry.alternatives) for entry in entries],
            "coverage": np.array([entry.evidence.coverage for entry in entries], dtype=float),
            "weak": [entry.evidence.weak for entry in entries],
            "reason": [entry.evidence.reason for entry in entries],
            "by_person": [entry.by_person for entry in entries],
        }
    )


def document_frame(
    mixtures: Mixtures, labels: Mapping[TopicId, str], theta: bool
) -> "pd.DataFrame":
    """Return a row for each text. Of equal weights, the first topic's wins."""
    pandas = require("pandas", "pandas")
    main = np.zeros(mixtures.theta.shape[0], dtype=np.intp)
    weight = np.zeros(len(main))
    start = 0
    for block in row_blocks(mixtures.theta):
        dense = block.toarray()  # type: ignore[union-attr]
        rows = slice(start, start + len(dense))
        main[rows], weight[rows] = dense.argmax(axis=1), dense.max(axis=1)
        start = rows.stop
    missing = weight == 0
    main[missing], weight[missing] = -1, np.nan

    ids = pandas.Series(mixtures.ids)
    if missing.any() and ids.dtype == np.int64:
        ids = ids.astype("Int64")  # Otherwise one missing topic would turn every id into a float.
    names = pandas.Series([labels.get(topic) for topic in mixtures.ids])
    frame = pandas.DataFrame(
        {
            "topic": ids.reindex(main).reset_index(drop=True),
            "label": names.reindex(main).reset_index(drop=True),
            "weight": weight,
        }
    )
    if theta:
        heads = [labels.get(topic, f"Topic {topic}") for topic in mixtures.ids]
        uses = Counter([*frame.columns, *heads])
        heads = [
            head if uses[head] == 1 else f"{head} ({topic})"
            for head, topic in zip(heads, mixtures.ids, strict=True)
        ]
        frame = pandas.concat(
            [frame, pandas.DataFrame(mixtures.theta.toarray(), columns=heads)], axis=1
        )
    if mixtures.index is not None:
        frame.index = mixtures.index
    return frame

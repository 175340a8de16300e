"""Labels for any clustering."""

from collections.abc import Iterable
from typing import Any

from topiclabel_adapters.base import Clustering, Fitted, TopicId
from topiclabel_plugins.api.shared import groups
from topiclabel_plugins.api.topics import label_topics
from topiclabel_plugins.labels.topic_labels import TopicLabels


def label_clusters(texts: Any, assignments: Iterable[Any], **options: Any) -> TopicLabels:
    """Name the clusters of any clustering.

    Parameters
    ----------
    texts : iterable
        Raw strings or token lists.
    assignments : iterable
        Each text's cluster, under any hashable id. None and NaN mean no cluster, and -1 means
        outliers, as in HDBSCAN and DBSCAN.
    **options
        As for ``label_topics``.

    Examples
    --------
    >>> texts = ["The space shuttle flew.", "The space shuttle landed.", "An exchange rate fell."]
    >>> label_clusters(texts, ["a", "a", "b"]).to_dict()
    {'a': 'Space shuttle', 'b': 'Exchange rate'}
    """
    if texts is None:
        raise TypeError("texts is None. Pass the texts that were clustered.")
    ids, positions = groups(assignments, texts, "assignments")
    fixed: dict[TopicId, str] = {-1: "Outliers"} if -1 in ids and -2 not in ids else {}
    clusters = Fitted(ids, clustering=Clustering(positions), fixed_labels=fixed)
    return label_topics(clusters, texts, **options)

"""A BERTopic representation model. Importing this module imports BERTopic."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from topiclabel_adapters.notices import require
from topiclabel_plugins.api.clusters import label_clusters
from topiclabel_plugins.labelling import Plan

if TYPE_CHECKING:
    from bertopic.representation import BaseRepresentation
else:
    BaseRepresentation = require("bertopic.representation", "bertopic").BaseRepresentation


class TopicLabeler(BaseRepresentation):
    """Labels that BERTopic makes during ``fit``, and makes again on each merge.

    As an aspect, ``representation_model={"Label": TopicLabeler()}``, it adds a column of labels and
    leaves the keywords alone. As the main model, it replaces them. Unlike ``label_topics``, it
    makes a pickled model refer to this library.

    Parameters
    ----------
    method, candidates, distinct, language
        As for ``label_topics``.

    Examples
    --------
    >>> from bertopic import BERTopic
    >>> model = BERTopic(representation_model={"Label": TopicLabeler()})
    """

    def __init__(
        self,
        *,
        method: Any = "key-phrases",
        candidates: Any = None,
        distinct: bool | None = None,
        language: str | None = None,
    ) -> None:
        Plan.of(method, candidates, distinct)  # Checked now, not after the texts are embedded.
        self.method = method
        self.candidates = candidates
        self.distinct = distinct
        self.language = language

    def extract_topics(
        self, topic_model: Any, documents: Any, c_tf_idf: Any, topics: Mapping[int, Any]
    ) -> dict[int, list[tuple[str, float]]]:
        """Return each topic's label as its one keyword. BERTopic calls this."""
        # BERTopic also calls this for one period or one branch, so only the arguments can be used.
        labels = label_clusters(
            documents["Document"].tolist(),
            documents["Topic"].astype(int).tolist(),
            tokenizer=getattr(topic_model.vectorizer_model, "tokenizer", None),
            quotes=False,
            **self.get_params(deep=False),
        )
        return {topic: [(labels[topic], 1.0)] for topic in topics}

"""tomotopy's topic models.

Several of the host's calls kill the process when they do not suit the model, so each is made only
for the class that it is meant for, and none before the model is known to be trained.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from topiclabel_adapters import tomotopy_storage
from topiclabel_adapters.base import Fitted, Lazy, Stored, TokenLists, TopicId, is_instance
from topiclabel_adapters.inference import fold_in
from topiclabel_adapters.topics import BLOCK_CELLS, dense_distributions

# The classes that differ from LDAModel in their topics. HPAModel is a kind of PAModel.
_KINDS = ("HPA", "PA", "HDP", "HLDA", "MGLDA", "DT")


class TomotopyAdapter:
    """Every model class of tomotopy. Dead topics are left out, and the others keep their ids."""

    def accepts(self, model: object) -> bool:
        return is_instance(model, "tomotopy", "LDAModel")

    def read(self, model: Any) -> Fitted:
        vocab = list(model.used_vocabs)
        if not vocab:
            raise ValueError(
                f"This {type(model).__name__} has no topics: it is not trained, or min_cf, min_df "
                "and rm_top removed every word. Add documents and call model.train() first."
            )
        kind = next((k for k in _KINDS if is_instance(model, "tomotopy", f"{k}Model")), "LDA")
        ids = _topic_ids(model, kind)
        phi = _overall_phi(model, ids) if kind == "DT" else _phi(model, ids)
        kept = _Documents(model, kind, ids) if len(model.docs) else None
        return Fitted(
            ids,
            vocab,
            phi,
            theta=kept.theta if kept else None,
            tokens=Lazy(kept.tokens) if kept else None,
            raw_texts=Lazy(kept.raw_texts) if kept else None,
            periods=Lazy(kept.periods) if kept and kind == "DT" else None,
            infer=fold_in(phi),
            tree=Lazy(lambda: _tree(model, kind, ids)),
        )

    def load(self, model: Any) -> Stored:
        return tomotopy_storage.load(model)

    def store(self, model: Any, labels: Stored) -> None:
        tomotopy_storage.store(model, labels)


def _topic_ids(model: Any, kind: str) -> tuple[int, ...]:
    match kind:
        case "HDP" | "HLDA":
            return tuple(k for k in range(model.k) if model.is_live_topic(k))
        case "HPA":
            return tuple(range(1 + model.k1 + model.k2))
        case "PA":
            return tuple(range(model.k2))
        case "MGLDA":
            return tuple(range(model.k_g + model.k_l))
    return tuple(range(model.k))


def _phi(model: Any, ids: Sequence[int], **period: int) -> np.ndarray:
    rows = np.stack([model.get_topic_word_dist(k, **period) for k in ids])
    return dense_distributions(rows, "The model's phi")


def _overall_phi(model: Any, ids: Sequence[int]) -> np.ndarray:
    """Average a dynamic model's periods. Evenly, as ``save(full=False)`` loses their sizes."""
    total = sum(_phi(model, ids, timepoint=t) for t in range(model.num_timepoints))
    return dense_distributions(total, "The model's phi")


def _tree(model: Any, kind: str, ids: Sequence[int]) -> dict[TopicId, Sequence[TopicId]] | None:
    if kind == "HLDA":
        below = {k: sorted(set(map(int, model.children_topics(k))).intersection(ids)) for k in ids}
        return {parent: children for parent, children in below.items() if children}
    if kind == "PA":  # Its super-topics have no words of their own.
        return {f"super-{k}": subs for k, subs in enumerate(_sub_topics(model, 0))}
    if kind == "HPA":  # Topic 0 is the root, then come the super-topics, then the sub-topics.
        tree: dict[TopicId, Sequence[TopicId]] = {0: list(range(1, 1 + model.k1))}
        for k, subs in enumerate(_sub_topics(model, 1)):
            tree[1 + k] = [1 + model.k1 + sub for sub in subs]
        return tree
    return None


def _sub_topics(model: Any, first: int) -> list[list[int]]:
    """List each super-topic's sub-topics. The host numbers both from ``first`` in documents.

    In the model each is tied to all. Here a sub-topic goes to the super-topic that uses it most,
    and a super-topic that is left with none shares the one that it has most of.
    """
    # get_sub_topic_dist() is broken in 0.14. The learned prior stands in for absent documents.
    use = np.array(model.subalpha, float)[:, first:]
    for document in model.docs:
        supers = np.asarray(document.topics, int) - first
        subs = np.asarray(document.subtopics, int) - first
        counted = (supers >= 0) & (subs >= 0)
        np.add.at(use, (supers[counted], subs[counted]), 1)
    owners, parts = use.argmax(axis=0), use / use.sum(axis=0)
    return [
        np.flatnonzero(owners == parent).tolist() or [int(parts[parent].argmax())]
        for parent in range(len(use))
    ]


class _Documents:
    """The documents in a model, read only when asked for. Indexing them is broken in 0.14."""

    def __init__(self, model: Any, kind: str, ids: Sequence[int]) -> None:
        self._model, self._kind, self._ids = model, kind, list(ids)
        self._step = model.global_step

    def _unchanged(self) -> Any:
        model = self._model
        if model.global_step != self._step or list(_topic_ids(model, self._kind)) != self._ids:
            raise ValueError(
                "The model was trained further, or purged, after its topics were read. Pass the "
                "model itself, or call from_tomotopy(model) again."
            )
        return model

    def tokens(self) -> TokenLists:
        documents = [document.words for document in self._model.docs]
        starts = np.cumsum([0, *map(len, documents)])
        ids = np.concatenate(documents).astype(np.int32)
        return TokenLists(ids, starts, list(self._model.vocabs))

    def raw_texts(self) -> list[str] | None:
        texts = []
        for document in self._model.docs:
            if not (text := document.raw):
                return None
            texts.append(text)
        return texts

    def periods(self) -> tuple[np.ndarray, Callable[[int], np.ndarray]]:
        periods = np.array([document.timepoint for document in self._model.docs])
        return periods, lambda period: _phi(self._unchanged(), self._ids, timepoint=int(period))

    def theta(self) -> Iterator[np.ndarray]:
        slots = self._ids[-1] + 1
        rows = (self._weights(document, slots) for document in self._unchanged().docs)
        while block := list(islice(rows, max(1, BLOCK_CELLS // slots))):
            weights = np.array(block, np.float32)[:, self._ids]
            yield dense_distributions(weights, "The model's theta")

    def _weights(self, document: Any, slots: int) -> np.ndarray:
        if self._kind == "HLDA":  # Its own distribution is over levels, not topics.
            topics = np.asarray(document.topics)
            return np.bincount(topics[topics >= 0], minlength=slots)
        if self._kind == "PA":
            return document.get_sub_topic_dist()
        return document.get_topic_dist()


ADAPTER = TomotopyAdapter()

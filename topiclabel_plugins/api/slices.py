"""The same topics, labelled from each period, author or group in turn."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Fitted, Matrix, TopicId
from topiclabel_adapters.notices import require
from topiclabel_adapters.topics import distributions
from topiclabel_plugins.api.shared import groups, host_name, mixtures_of, positions_of
from topiclabel_plugins.common.arguments import check_count
from topiclabel_plugins.common.arrays import normalised, pairs, ranges, ratio, row_numbers, runs
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.corpus.vocabulary import Tie, Vocabulary
from topiclabel_plugins.labelling import Plan, label_scene
from topiclabel_plugins.labels.fingerprints import fingerprints
from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.scenes import mixing
from topiclabel_plugins.scenes.record import Scene
from topiclabel_plugins.scenes.staging import Tokenizer, host_of, read_model, stage

if TYPE_CHECKING:
    import pandas as pd

# Mei et al. (section 4.2) change the collection and leave the topic as it is.
_KEEP_PHI = ("first-order", "zero-order")


class SliceLabels(Mapping[Hashable, TopicLabels]):
    """An immutable mapping from each slice to its ``TopicLabels``."""

    def __init__(self, slices: Mapping[Hashable, TopicLabels]) -> None:
        self._slices = dict(slices)

    def __getitem__(self, name: Hashable) -> TopicLabels:
        return self._slices[name]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._slices)

    def __len__(self) -> int:
        return len(self._slices)

    def __repr__(self) -> str:
        shown = [f"{name}\n{labels!r}" for name, labels in list(self.items())[:10]]
        return "\n\n".join(shown + [f"… and {len(self) - 10:,} more slices"] * (len(self) > 10))

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each slice and topic: ``slice``, then ``TopicLabels.to_frame``'s."""
        frame = require("pandas", "pandas").concat(
            [labels.to_frame() for labels in self.values()], ignore_index=True
        )
        frame.insert(0, "slice", [name for name, labels in self.items() for _ in labels])
        return frame


def label_slices(
    model: Any,
    texts: Any = None,
    by: Iterable[Any] | None = None,
    *,
    min_documents: int = 5,
    corpus: Any = None,
    method: Any = None,
    candidates: Any = None,
    distinct: bool | None = None,
    alternatives: int = 3,
    only: Iterable[TopicId] | None = None,
    quotes: bool = True,
    language: str | None = None,
    tokenizer: Tokenizer | None = None,
    progress: bool | None = None,
) -> SliceLabels:
    """Name the topics as each period, author or group has them. The model is not changed.

    Parameters
    ----------
    model, texts
        As for ``label_topics``. The texts are read once.
    by : iterable
        Each text's slice, under any hashable name. None and NaN mean no slice. For ``DTModel``
        and ``LdaSeqModel`` it may be left out, and the slices are then the model's periods.
    min_documents : int, default 5
        A topic that leads fewer of a slice's texts is marked weak there. One that leads none has
        its label from the whole corpus.
    corpus, method, candidates, distinct, alternatives, only, quotes, language, tokenizer, progress
        As for ``label_topics``.

    Returns
    -------
    SliceLabels
        A mapping from slice to ``TopicLabels``, sorted if the names can be. Every slice has every
        topic.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> texts = ["The space shuttle flew."] * 5 + ["The space station grew."] * 5
    >>> topics = Topics([[2, 1, 1]], ["space", "shuttle", "station"])
    >>> slices = label_slices(topics, texts, by=[1988] * 5 + [2001] * 5)
    >>> slices[1988][0], slices[2001][0]
    ('Space shuttle', 'Space station')
    """
    plan = Plan.of(method, candidates, distinct, alternatives, quotes)
    check_count("min_documents", min_documents)
    fitted = read_model(model)
    topics = positions_of(fitted, only)
    if by is None and fitted.periods is None:
        raise TypeError(
            "by is missing. Pass each text's period, author or group: "
            "label_slices(model, texts, by=years)."
        )
    named = None if by is None else groups(by, texts, "by")
    with closing(Progress(progress)) as bar:
        scene = stage(
            fitted, texts, corpus=corpus, language=language, tokenizer=tokenizer, progress=bar
        )
        if not scene.has_texts:
            raise ValueError("This model does not keep its documents. Pass the texts.")
        periods = None if fitted.periods is None else _periods(scene, texts is None)
        if named is None:
            assert periods is not None
            named = groups([None if p < 0 else p for p in periods.tolist()], None, "by")
        names, slice_of_text = named
        if len(slice_of_text) != len(scene.corpus):
            raise ValueError(
                f"by has {len(slice_of_text):,} values for {len(scene.corpus):,} texts. Pass one "
                "for each text" + (", and the texts too." if texts is None else ".")
            )
        slicer = _Slicer(scene, plan, topics, periods, min_documents, host_name(host_of(model)))
        order = np.argsort(slice_of_text, kind="stable")
        edges = np.searchsorted(slice_of_text[order], np.arange(len(names) + 1))
        slices = {}
        for number, name in enumerate(names):
            slices[name] = slicer.label(order[edges[number] : edges[number + 1]])
            bar.advance("Labelling slices", 1, len(names))
    return SliceLabels(slices)


class _Slicer:
    """Labels runs of one scene's texts."""

    def __init__(
        self,
        scene: Scene,
        plan: Plan,
        topics: list[int],
        periods: np.ndarray | None,
        fewest: int,
        host: str | None,
    ) -> None:
        self._scene, self._plan, self._topics = scene, plan, topics
        self._periods, self._fewest, self._host = periods, fewest, host
        self._theta = scene.mix if scene.knows_theta else mixing.given(scene.theta)
        self._fingerprints = fingerprints(scene.fitted)
        self._overall = cache(lambda: label_scene(scene, plan, topics=topics))

    def label(self, rows: np.ndarray) -> TopicLabels:
        whole, ids = self._scene, self._scene.ids
        part = replace(whole.take(rows), progress=Progress())
        index = rows if whole.corpus.index is None else whole.corpus.index[rows]
        mixtures = mixtures_of(replace(part, corpus=replace(part.corpus, index=index)))
        part = self._with_own_phi(part.with_theta(self._theta), rows)
        led = np.bincount(part.leading + 1, minlength=len(ids) + 1)[1:]
        is_present = led > 0 if self._periods is None else np.full(len(ids), led.any())
        kept = {}
        if not is_present[self._topics].all():
            overall = zip(self._topics, self._overall(), strict=True)
            kept = {entry.id: entry for topic, entry in overall if not is_present[topic]}
        entries = label_scene(part, self._plan, topics=self._topics, kept=kept)
        return TopicLabels(
            [self._marked(e, led[t]) for t, e in zip(self._topics, entries, strict=True)],
            self._plan.provenance(part, self._host),
            mixtures=mixtures,
        )

    def _marked(self, entry: Entry, led: int) -> Entry:
        entry = replace(entry, fingerprint=self._fingerprints[entry.id])
        if led >= self._fewest or entry.id in self._scene.fitted.fixed_labels:
            return entry
        reason = f"too few texts: the topic leads {led or 'none'} in this slice"
        return replace(entry, evidence=replace(entry.evidence, reason=reason))

    def _with_own_phi(self, part: Scene, rows: np.ndarray) -> Scene:
        fitted = part.fitted
        if self._periods is not None and (self._periods[rows] >= 0).any():
            assert fitted.periods is not None
            sizes = np.bincount(self._periods[rows] + 1)[1:]
            total = sum(sizes[p] * fitted.periods[1](int(p)) for p in np.flatnonzero(sizes))
            return _with_phi(part, distributions(total, "phi"), part.tie)
        if fitted.clustering is None and self._plan.method.name in _KEEP_PHI:
            return part
        return with_own_words(part)


def with_own_words(scene: Scene) -> Scene:
    """Return a scene whose topics have the words of its own texts."""
    tie = scene.tie
    if not tie.vocabulary.is_plain:
        tie = replace(tie, vocabulary=Vocabulary(tie.vocabulary.units))
    return _with_phi(scene, own_phi(scene.counts, scene.theta, scene.phi), tie)


def _with_phi(scene: Scene, phi: Matrix, tie: Tie) -> Scene:
    old, vocabulary = scene.fitted, tie.vocabulary
    fitted = Fitted(
        old.ids,
        vocabulary.terms,
        phi,
        old.clustering,
        fixed_labels=old.fixed_labels,
        encoder=old.encoder,
    )
    by_units = phi if vocabulary.is_plain else distributions(vocabulary.to_units(phi), "phi")
    return replace(scene, fitted=fitted, phi=by_units, tie=tie)


def own_phi(counts: sparse.csr_array, theta: sparse.csr_array, phi: Matrix) -> sparse.csr_array:
    """Return each topic's words in some texts: one EM step from φ, with θ held fixed.

    Each word of a text is shared among the text's topics in proportion to θ(k) φ(k, w). For
    clusters, that gives the word counts of each cluster's texts.
    """
    total = sparse.csr_array(phi.shape, dtype=np.float32)
    for start, stop in runs(counts.indptr, 1 << 18):
        block = counts[start:stop]
        texts = start + row_numbers(block)
        sizes = np.diff(theta.indptr)[texts]
        cell, at = np.repeat(np.arange(block.nnz), sizes), ranges(theta.indptr[texts], sizes)
        if len(at):
            topics, words = theta.indices[at], block.indices[cell]
            joint = theta.data[at] * np.asarray(phi[topics, words]).ravel()
            shares = joint * ratio(block.data, np.bincount(cell, joint, block.nnz))[cell]
            total += pairs(topics, words, phi.shape, shares.astype(np.float32))
    return normalised(total)


def _periods(scene: Scene, are_the_hosts: bool) -> np.ndarray:
    """Return each text's period, or -1. A text finds its period as it finds its θ."""
    fitted = scene.fitted
    assert fitted.periods is not None
    periods = fitted.periods[0]
    if fitted.tokens is None and fitted.bags is None:
        if len(periods) == len(scene.corpus):
            return periods
        found = np.full(len(scene.corpus), -1)
        found[np.diff(scene.counts.indptr) > 0] = periods
        return found
    ids = tuple(range(periods.max() + 1))
    marks = pairs(np.arange(len(periods)), periods, (len(periods), len(ids)))
    dated = replace(fitted, ids=ids, theta=lambda: iter([marks]))
    return mixing.with_own_theta(replace(scene, fitted=dated), are_the_hosts).leading

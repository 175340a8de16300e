"""The contracts that adapters and methods must keep, for any package to run in its own tests.

Each check is a function that raises AssertionError. ``check_adapter`` and ``check_method`` run them
all; ``ADAPTER_CHECKS`` and ``METHOD_CHECKS`` list them, for a test runner to take one at a time.
"""

import json
import math
import random
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.registry import adapter_for
from topiclabel_adapters.topics import Topics
from topiclabel_plugins.api.topics import label_topics
from topiclabel_plugins.common.arrays import dense
from topiclabel_plugins.labels.files import load_labels
from topiclabel_plugins.labels.fingerprints import fingerprints
from topiclabel_plugins.labels.write_back import clear_labels, read_labels, write_labels


@dataclass(frozen=True)
class Host:
    """What the adapter checks need. The fields are ``check_adapter``'s arguments."""

    fit: Callable[[], Any]
    texts: Sequence[Any]
    reload: Callable[[Any], Any] | None = None


def check_adapter(
    fit: Callable[[], Any], texts: Sequence[Any], *, reload: Callable[[Any], Any] | None = None
) -> None:
    """Check the adapter for a kind of model.

    Parameters
    ----------
    fit : callable
        Returns a fresh, fitted and unlabelled model each time.
    texts : list
        The texts that it was fitted on.
    reload : callable, optional
        Saves a model in the host's own way, and returns what loading gives. Leave it out only if
        the host cannot save.

    Raises
    ------
    AssertionError
        With the promise that was broken.
    """
    for check in ADAPTER_CHECKS:
        check(Host(fit, texts, reload))


def check_method(method: Any) -> None:
    """Check a method, given by name or as an object, on a small English corpus.

    Raises
    ------
    AssertionError
        With the promise that was broken.

    Examples
    --------
    >>> check_method("key-phrases")
    """
    for check in METHOD_CHECKS:
        check(method)


def topics_are_well_formed(host: Host) -> None:
    model = host.fit()
    fitted = adapter_for(model).read(model)
    count = len(fitted.ids)
    _expect(0 < count == len(set(fitted.ids)), "each topic has an id of its own")
    _expect(all(type(i).__module__ == "builtins" for i in fitted.ids), "ids are builtins")
    if fitted.clustering is not None:
        found = fitted.clustering.assignments
        _expect(found.min() >= -1 and found.max() < count, "assignments are positions in ids")
        return
    _expect(fitted.phi is not None, "a model gives either phi or clustering")
    _expect(all(isinstance(word, str) for word in fitted.vocab), "vocab holds strings")
    _expect_distributions(fitted.phi, count, "phi", columns=len(fitted.vocab))
    if fitted.theta is not None:
        theta = np.vstack([dense(block) for block in fitted.theta()])
        documents = len(fitted.tokens.starts) - 1 if fitted.tokens else len(theta)
        _expect_distributions(theta, documents, "theta", columns=count)
    if fitted.periods is not None:
        periods, phi_at = fitted.periods
        _expect_distributions(phi_at(periods[0]), count, "a period's phi", len(fitted.vocab))
    nodes = {*fitted.ids, *(fitted.tree or ())}
    _expect(all(set(f) <= nodes for f in (fitted.tree or {}).values()), "children are in the tree")


def inference_treats_each_document_alone(host: Host) -> None:
    model = host.fit()
    fitted = adapter_for(model).read(model)
    if fitted.infer is None:
        return
    counts = np.random.default_rng(0).poisson(
        min(1, 30 / len(fitted.vocab)), (9, len(fitted.vocab))
    )
    counts[4] = 0
    theta = fitted.infer(sparse.csr_array(counts))
    _expect_distributions(theta, len(counts), "the result of infer", len(fitted.ids))
    some = fitted.infer(sparse.csr_array(counts[[7, 2]]))
    _expect(np.allclose(some, theta[[7, 2]], atol=1e-5), "infer treats each document alone")


def every_topic_is_labelled_and_written(host: Host) -> None:
    model = host.fit()
    dry = label_topics(model, host.texts, write=False)
    _expect(not read_labels(model), "write=False writes nothing")
    labels = label_topics(model, host.texts)
    _expect(labels == dry, "the same input gives the same labels")
    _expect(tuple(labels) == adapter_for(model).read(model).ids, "labels go by the host's ids")
    _expect(read_labels(model) == labels, "read_labels gives what was written")
    stored = adapter_for(model).load(model)
    _expect(dict(stored.shown) == labels.to_dict(), "load gives the labels that store was given")
    _expect(json.dumps(stored.record) != "null", "load gives the record that store was given")


def labelling_leaves_the_topics_alone(host: Host) -> None:
    model = host.fit()

    def state() -> tuple[Any, ...]:
        topics = fingerprints(adapter_for(model).read(model))
        return topics, random.getstate(), repr(np.random.get_state())

    before = state()
    label_topics(model, host.texts)
    clear_labels(model)
    _expect(state() == before, "labelling changes no topic and draws no random number")


def a_persons_label_is_kept(host: Host) -> None:
    model = host.fit()
    topic = list(label_topics(model, host.texts))[-1]
    write_labels(model, {topic: _MINE})
    _expect(label_topics(model, host.texts)[topic] == _MINE, "a person's label is kept")
    labels = label_topics(model, host.texts, overwrite=True)
    _expect(read_labels(model)[topic] != _MINE, "overwrite=True replaces a person's label")
    _expect(clear_labels(model) == labels, "clear_labels returns what it removed")
    _expect(not read_labels(model), "clear_labels leaves no labels")


def a_refused_write_changes_nothing(host: Host) -> None:
    model = host.fit()
    labels = label_topics(model, host.texts)
    try:
        write_labels(model, {next(iter(labels)): _MINE, "no such topic": "Other"})
    except ValueError:
        _expect(read_labels(model) == labels, "a refused write changes nothing")
    else:
        _expect(False, "an unknown id is refused")


def labels_survive_saving(host: Host) -> None:
    if host.reload is None:
        return
    model = host.fit()
    labels = label_topics(model, host.texts)
    topic = list(labels)[-1]
    write_labels(model, {topic: _MINE})
    loaded = host.reload(model)
    found = read_labels(loaded)
    _expect(found == {**labels, topic: _MINE}, "labels survive the host's save and load")
    mine = [entry.id for entry in found.entries if entry.by_person]
    _expect(mine == [topic], "a saved model knows which labels are a person's")
    clear_labels(loaded)
    _expect(not read_labels(host.reload(loaded)), "cleared labels stay cleared")


def each_topic_gets_its_own_label(method: Any) -> None:
    labels = label_topics(_topics(), _TEXTS, method=method)
    _expect(labels == label_topics(_topics(), _TEXTS, method=method), "a second run agrees")
    for topic in labels:
        scores = [choice.score for choice in labels.ranked(topic)]
        _expect(isinstance(labels[topic], str) and labels[topic].strip(), "a label is some text")
        _expect(all(map(math.isfinite, scores)), "scores are finite")
        _expect(scores == sorted(scores, reverse=True), "labels are ranked best first")
    _expect(len(set(labels.values())) == len(labels), "unrelated topics get different labels")


def labels_follow_topics_not_positions(method: Any) -> None:
    labels = label_topics(_topics(), _TEXTS, method=method)
    turned = label_topics(_topics([2, 0, 1]), _TEXTS, method=method)
    _expect(turned == labels, "the order of the topics does not matter")
    some = label_topics(_topics(), _TEXTS, method=method, only=[1])
    _expect(some == {1: labels[1]}, "a topic has the same label when it alone is asked for")


def single_and_empty_topics_work(method: Any) -> None:
    _expect(len(label_topics(_topics([0]), _TEXTS, method=method)) == 1, "one topic is enough")
    topics = _topics()
    phi = np.vstack([topics.phi, np.zeros(len(topics.vocab))])
    labels = label_topics(Topics(phi, topics.vocab), [*_TEXTS, "", None], method=method)
    _expect(labels.explain(3).weak, "an empty topic is marked weak")


def topics_are_only_read(method: Any) -> None:
    topics = _topics()
    label_topics(topics, _TEXTS, method=method)
    _expect(np.array_equal(dense(topics.phi), dense(_topics().phi)), "phi is not changed")


def labels_can_be_saved(method: Any) -> None:
    labels = label_topics(_topics(), _TEXTS, method=method)
    with tempfile.TemporaryDirectory() as folder:
        labels.save(Path(folder, "labels.json"))
        loaded = load_labels(Path(folder, "labels.json"))
    _expect(loaded == labels, "labels can be saved")
    _expect(loaded.provenance == labels.provenance, "the method's name and settings can be saved")


ADAPTER_CHECKS = (
    topics_are_well_formed,
    inference_treats_each_document_alone,
    every_topic_is_labelled_and_written,
    labelling_leaves_the_topics_alone,
    a_persons_label_is_kept,
    a_refused_write_changes_nothing,
    labels_survive_saving,
)
METHOD_CHECKS = (
    each_topic_gets_its_own_label,
    labels_follow_topics_not_positions,
    single_and_empty_topics_work,
    topics_are_only_read,
    labels_can_be_saved,
)

_MINE = 'My "own" étiquette'
_THEMES = (
    ("space", "shuttle", "orbit", "rocket", "crew"),
    ("exchange", "rate", "bank", "dollar", "market"),
    ("football", "match", "goal", "coach", "stadium"),
)
_TEXTS = [
    f"The {words[0]} {words[1]} was in the news, and so was the {words[2 + n % 3]}"
    + (f" near the {words[2 + (n + 1) % 3]}." if n % 2 else f" of the {words[0]}.")
    for n in range(12)
    for words in _THEMES
]


def _topics(order: Sequence[int] = (0, 1, 2)) -> Topics:
    phi = np.kron(np.eye(3), [8, 6, 4, 3, 2]) + 0.01
    return Topics(phi[list(order)], [word for words in _THEMES for word in words], topic_ids=order)


def _expect(holds: object, promise: str) -> None:
    if not holds:
        raise AssertionError(f"The contract is broken. It says: {promise}.")


def _expect_distributions(matrix: Any, rows: int, name: str, columns: int) -> None:
    _expect(matrix.shape == (rows, columns), f"the shape of {name} is {(rows, columns)}")
    sums = np.asarray(matrix.sum(axis=1))
    whole = (np.isclose(sums, 1, atol=1e-3) | (sums == 0)).all()
    _expect(whole and matrix.min() >= 0, f"each row of {name} sums to 1, or is empty")

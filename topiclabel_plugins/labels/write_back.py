"""Writing labels to a model, and reading them back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from topiclabel_adapters.base import Fitted, Stored, TopicId
from topiclabel_adapters.notices import warn
from topiclabel_adapters.registry import adapter_for
from topiclabel_adapters.topics import Topics
from topiclabel_plugins.labels.changes import listed
from topiclabel_plugins.labels.keeping import present_of, warn_undated, warn_unplaced
from topiclabel_plugins.labels.ledger import Ledger, NewerRecordError
from topiclabel_plugins.labels.matching import Present
from topiclabel_plugins.labels.placing import (
    Placement,
    place_given,
    place_stored,
    still_unplaced,
)
from topiclabel_plugins.labels.records import Entry, Fingerprint
from topiclabel_plugins.labels.topic_labels import TopicLabels


def write_labels(model: Any, labels: Mapping[Any, str], *, overwrite: bool = False) -> None:
    """Put labels on a model. Topics that they leave out keep the labels that they have.

    Parameters
    ----------
    model : fitted model, or Topics read from one
    labels : TopicLabels, or mapping from topic id to str
        A plain mapping is a person's, and goes by id. ``TopicLabels`` go by content: if the model
        is not the one that they were made for, they move to the topics that match, with a warning.
    overwrite : bool, default False
        Let the library's labels replace a person's.

    Raises
    ------
    ValueError
        If an id is unknown, or no label matches any topic. The model is then as it was.

    Examples
    --------
    >>> from gensim.models import LdaModel
    >>> model = LdaModel([[(0, 9)], [(1, 9)]], 2, {0: "tax", 1: "orbit"}, random_state=0)
    >>> write_labels(model, {1: "Mine"})
    >>> model.topic_labels
    {1: 'Mine'}
    >>> read_labels(model).to_dict()
    {1: 'Mine'}
    >>> clear_labels(model).to_dict(), read_labels(model).to_dict()
    ({1: 'Mine'}, {})
    """
    host = _host(model)
    present = present_of(adapter_for(host).read(host))
    given = place_given(labels, present)
    if labels and not given.labels:
        raise ValueError(
            f"None of these labels fits a topic of this model ({given.changes}), so they were made "
            "for another. Call label_topics(model, texts), or pass labels.to_dict() to go by id."
        )
    stored = adapter_for(host).load(host)
    ledger = Ledger.from_json(stored.record)
    own = place_stored(stored, ledger, present)
    written = _combined(own, given, labels, ledger, present, overwrite)

    # Warnings come first, so that a user who makes them errors finds the model as it was.
    if given.changes and given.changes.moved:
        warn(
            f"These labels were made for other topics, so they were matched by content, and "
            f"{len(given.labels)} of {len(labels)} were written: {given.changes}."
        )
    if isinstance(labels, TopicLabels) and not overwrite:
        _warn_replaced(own.labels, written.labels)
    warn_undated(entry for entry in own.undated if entry.id not in given.labels)
    warn_unplaced(entry for entry in written.unplaced if entry.text not in ledger.reported)
    _store(host, written)


def write_fitted(
    model: Any,
    fitted: Fitted,
    labels: TopicLabels,
    overwrite: bool,
    current: Mapping[TopicId, Fingerprint] | None = None,
) -> None:
    """Do as ``write_labels`` does, for ``label_topics``, whose ``inherit`` has given the warnings.

    Pass ``fitted`` and ``current`` (``fingerprints(fitted)``) as ``inherit`` had them, and neither
    is worked out again. Given ``Topics``, the host is read again, since it may have changed since.
    """
    host = _host(model)
    present = present_of(fitted, current)
    if host is not model:
        now = present_of(adapter_for(host).read(host))
        if _digests(now) != _digests(present):
            return write_labels(host, labels, overwrite=overwrite)
    stored = adapter_for(host).load(host)
    ledger = Ledger.from_json(stored.record)
    own = place_stored(stored, ledger, present)
    given = place_given(labels, present)
    return _store(host, _combined(own, given, labels, ledger, present, overwrite))


def read_labels(model: Any) -> TopicLabels:
    """Return the labels that are on a model, each under the present id of its topic.

    If the topics have changed since they were labelled, a label whose topic is no longer there is
    left out, with a warning. The result's ``changes`` says what happened, and its ``unplaced``
    holds those of a person's. The model is not changed.

    Parameters
    ----------
    model : fitted model, or Topics read from one

    Returns
    -------
    TopicLabels
        Empty if the model has none.
    """
    host = _host(model)
    present = present_of(adapter_for(host).read(host))
    stored = adapter_for(host).load(host)
    ledger = Ledger.from_json(stored.record)
    own = place_stored(stored, ledger, present)
    if own.changes and own.changes.moved:
        warn(
            f"The model's topics have changed since they were labelled: {own.changes}. Labels have "
            "moved with their topics. Call label_topics(model, texts) to name the rest."
        )
    warn_undated(own.undated)
    warn_unplaced(entry for entry in own.unplaced if entry.text not in ledger.reported)
    return _as_labels(own, ledger, present)


def clear_labels(model: Any) -> TopicLabels:
    """Remove every label from a model, a person's included.

    Parameters
    ----------
    model : fitted model, or Topics read from one

    Returns
    -------
    TopicLabels
        What was removed. ``write_labels`` puts it back.
    """
    host = _host(model)
    adapter = adapter_for(host)
    present = present_of(adapter.read(host))
    stored = adapter.load(host)
    try:
        ledger = Ledger.from_json(stored.record)
    except NewerRecordError:
        raise
    except ValueError:
        ledger = Ledger()  # This is the way out of a damaged record.
    removed = _as_labels(place_stored(stored, ledger, present), ledger, present)
    _store(host, None)
    return removed


def _host(model: Any) -> Any:
    if not isinstance(model, Topics):
        return model
    if model.origin is None:
        raise TypeError(
            "These Topics were made by hand, so there is no model to hold labels. "
            'Keep the labels in a file instead: labels.save("labels.json").'
        )
    return model.origin.model


def _digests(present: Present) -> dict[TopicId, int | None]:
    return {topic: sketch.digest for topic, sketch in present.topics.items()}


def _combined(
    own: Placement,
    given: Placement,
    labels: Mapping[Any, str],
    ledger: Ledger,
    present: Present,
    overwrite: bool,
) -> Ledger:
    """Return the record that results from writing the given labels over a model's own."""
    entries = dict(own.labels)
    for topic, entry in given.labels.items():
        old = entries.get(topic)
        if old is None or overwrite or entry.by_person or not old.by_person:
            renamed = old is not None and not isinstance(labels, TopicLabels)
            entries[topic] = own.labels[topic].renamed(entry.text) if renamed else entry
    afresh = overwrite and len(given.labels) == len(present.topics)
    unplaced = still_unplaced([*(() if afresh else own.unplaced), *given.unplaced], entries)
    made = labels.provenance if isinstance(labels, TopicLabels) else ledger.provenance
    provenance = made if made.method else ledger.provenance
    reported = frozenset(entry.text for entry in unplaced)
    return _ledger(Placement(entries, unplaced), present, provenance=provenance, reported=reported)


def _ledger(placement: Placement, present: Present, **rest: Any) -> Ledger:
    labels = {t: placement.labels[t] for t in present.topics if t in placement.labels}
    topics = {**present.topics, **{topic: entry.fingerprint for topic, entry in labels.items()}}
    return Ledger(topics, labels, placement.unplaced, changes=placement.changes, **rest)


def _as_labels(placement: Placement, ledger: Ledger, present: Present) -> TopicLabels:
    entries = [placement.labels[topic] for topic in present.topics if topic in placement.labels]
    return TopicLabels(
        entries, ledger.provenance, unplaced=placement.unplaced, changes=placement.changes
    )


def _warn_replaced(before: Mapping[TopicId, Entry], after: Mapping[TopicId, Entry]) -> None:
    replaced = [
        f"{old.text!r} by {after[topic].text!r}"
        for topic, old in before.items()
        if old.by_person and old.text != after[topic].text
    ]
    if replaced:
        warn(f"A person's labels on the model were replaced by a person's: {listed(replaced)}.")


def _store(host: Any, ledger: Ledger | None) -> None:
    adapter = adapter_for(host)
    if ledger is None or not (ledger.labels or ledger.unplaced or ledger.changes):
        stored = Stored()
    else:
        stored = Stored({t: entry.text for t, entry in ledger.labels.items()}, ledger.to_json())
    adapter.store(host, stored)
    if hasattr(adapter, "watch"):
        adapter.watch(host, _moving_labels if stored.record else None)


@contextmanager
def _moving_labels(host: Any, same_documents: bool) -> Iterator[None]:
    """Note the labels before a model changes its topics, and then put each on its own."""
    adapter = adapter_for(host)
    stored = adapter.load(host)
    ledger = Ledger.from_json(stored.record)
    present = present_of(adapter.read(host))
    rest = {"provenance": ledger.provenance, "reported": ledger.reported}
    before = _ledger(place_stored(stored, ledger, present), present, **rest)
    shown = {topic: entry.text for topic, entry in before.labels.items()}
    yield
    fitted = adapter.read(host)
    present = replace(present_of(fitted), same_documents=same_documents)
    after = place_stored(Stored(shown, later=()), before, present)
    for pool in fitted.fixed_labels.keys() - before.topics.keys() - after.labels.keys():
        after.labels[pool] = Entry(
            pool, fitted.fixed_labels[pool], fingerprint=present.topics[pool]
        )
    _store(host, _ledger(after, present, **rest))
    warn_unplaced(entry for entry in after.unplaced if entry not in before.unplaced)

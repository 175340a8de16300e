"""Putting earlier labels on the present topics."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from topiclabel_adapters.base import Stored, TopicId
from topiclabel_plugins.labels.changes import Changes, between, listed
from topiclabel_plugins.labels.fingerprints import is_empty
from topiclabel_plugins.labels.ledger import Ledger
from topiclabel_plugins.labels.matching import Match, Present, match
from topiclabel_plugins.labels.records import Entry, Evidence
from topiclabel_plugins.labels.topic_labels import TopicLabels


@dataclass(frozen=True)
class Placement:
    """Labels under the present ids, a person's that found no topic, and how the topics changed.

    ``undated`` are those of a person's that may have been set when their id meant another topic.
    """

    labels: dict[TopicId, Entry]
    unplaced: tuple[Entry, ...] = ()
    changes: Changes | None = None
    undated: tuple[Entry, ...] = ()


def place_given(labels: Mapping[Any, str], present: Present) -> Placement:
    """Place labels that the user passed: ``TopicLabels`` by content, a plain mapping by id."""
    # TopicLabels refuses two labels for one topic, as 3 and "3" are.
    entries = TopicLabels(_addressed(entry, present) for entry in _entries(labels)).entries
    waiting = labels.unplaced if isinstance(labels, TopicLabels) else ()
    matches = match([(entry.id, entry.fingerprint) for entry in entries], present)
    pairs = list(zip(entries, matches, strict=True))
    # Refits often fold a small topic into a large one, which should not cost that its name.
    taken = {found.home for entry, found in pairs if found.dominant and entry.by_person}
    claims = [
        (_home(entry, found), _moved(entry, found))
        if found.dominant or found.home not in taken
        else ((), entry)
        for entry, found in pairs
    ]
    placed, unplaced = _settled(claims, present)
    changes = _changes([entry.id for entry in entries], matches, present)
    return _retried(Placement(placed, unplaced, changes), waiting, present)


def place_stored(stored: Stored, ledger: Ledger, present: Present) -> Placement:
    """Place the labels that are on a model, with the edits that a person has made to them."""
    fates = match(list(ledger.topics.items()), present, same_model=True)
    matches = dict(zip(ledger.topics, fates, strict=True))
    changes = _changes(list(matches), fates, present)
    merged = changes.merged if changes else {}
    claims: list[tuple[tuple[TopicId, ...], Entry]] = []
    later = list(stored.later or ())
    for topic, text in _shown(stored, [*ledger.topics, *present.topics]).items():
        if topic not in matches:
            later.append((topic, text))
            continue
        found = matches[topic]
        entry = ledger.labels.get(topic) or Entry(topic, "", fingerprint=ledger.topics[topic])
        if text != entry.text:
            if stored.later is None and topic in present.topics and found.home != (topic,):
                # This id has meant two topics, and nothing says which of them the person saw.
                claims.append(((), Entry(topic, text, True)))
            else:
                entry = entry.renamed(text)
        home = _home(entry, found)
        if entry.text and (entry.by_person or not any(new in merged for new in home)):
            claims.append((home, _moved(entry, found)))

    # What a person wrote on the present topics comes before what is carried to them.
    fresh = [
        ((topic,) if topic in present.topics else (), Entry(topic, text, True))
        for topic, text in later
    ]
    placed, unplaced = _settled(claims, present)
    named, homeless = _settled(fresh, present)
    result = overlay(Placement(placed, unplaced, changes), Placement(named, homeless))
    if ledger.changes:
        changes = ledger.changes.then(changes) if changes else ledger.changes
    # The last edit is known to be a later one, but of several, nothing says which that was.
    undated = tuple(
        entry
        for topic, entry in named.items()
        if len(later) > 1 and topic in matches and matches[topic].home != (topic,)
    )
    return replace(_retried(result, ledger.unplaced, present), changes=changes, undated=undated)


def overlay(under: Placement, over: Placement) -> Placement:
    """Lay labels over others. A person's never gives way to one of ours, and is never dropped."""
    labels = dict(under.labels)
    displaced = []
    for topic, entry in over.labels.items():
        old = labels.get(topic)
        if old is not None and old.by_person and entry.by_person:
            displaced.append(old)
        if old is None or entry.by_person or not old.by_person:
            labels[topic] = entry
    unplaced = still_unplaced([*under.unplaced, *over.unplaced, *displaced], labels)
    return Placement(labels, unplaced, over.changes or under.changes)


def still_unplaced(entries: Iterable[Entry], labels: Mapping[TopicId, Entry]) -> tuple[Entry, ...]:
    """Return each of a person's labels once, leaving out those that are on a topic after all.

    Their quotes go, since they are from an earlier labelling, and this one may allow none.
    """
    seen = {entry.text for entry in labels.values() if entry.by_person}
    unplaced = []
    for entry in entries:
        if entry.text not in seen:
            seen.add(entry.text)
            unplaced.append(replace(entry, evidence=replace(entry.evidence, quotes=())))
    return tuple(unplaced)


def _shown(stored: Stored, ids: Iterable[TopicId]) -> dict[TopicId, str]:
    """Read what a person may have typed on a model: a blank is no label, and "3" is topic 3."""
    known = set(ids)
    spelled = {str(topic): topic for topic in known}
    return {
        topic if topic in known else spelled.get(str(topic), str(topic)): str(text)
        for topic, text in stored.shown.items()
        if text is not None and str(text).strip()
    }


def _entries(labels: Mapping[Any, str]) -> Sequence[Entry]:
    if isinstance(labels, TopicLabels):
        return labels.entries
    if not hasattr(labels, "items"):
        raise TypeError(
            f"Labels must be TopicLabels or a dict from topic id to label, not "
            f"{type(labels).__name__}. For a file, pass load_labels(path); for a list, pass "
            "dict(zip(ids, labels))."
        )
    # Renaming checks the texts.
    return TopicLabels(Entry(topic, "") for topic, _ in labels.items()).rename(labels).entries


def _addressed(entry: Entry, present: Present) -> Entry:
    """Check the id of a label that has nothing else to go by. JSON turns 3 into "3"."""
    if not is_empty(entry.fingerprint) or entry.id in present.topics:
        return entry
    for topic in present.topics:
        if str(topic) == str(entry.id):
            return replace(entry, id=topic)
    where = f" in {entry.source}" if entry.source else ""
    raise ValueError(
        f"The label {entry.text!r}{where} is for topic {entry.id!r}, which this model does not "
        f"have. Its ids are {listed(list(map(repr, present.topics)))}."
    )


def _home(entry: Entry, found: Match) -> tuple[TopicId, ...]:
    """Ours is remade when its topic is only a part of the new one. A person's follows it there."""
    return found.home if found.dominant or entry.by_person else ()


def _moved(entry: Entry, found: Match) -> Entry:
    """Drop what was measured on a topic that has since changed."""
    if found.exact or not found.home:
        return entry
    evidence = Evidence(runner_up=entry.evidence.runner_up, reason=entry.evidence.reason)
    return replace(entry, evidence=evidence, share=None, top_words=())


def _settled(
    claims: Iterable[tuple[tuple[TopicId, ...], Entry]], present: Present
) -> tuple[dict[TopicId, Entry], tuple[Entry, ...]]:
    """Give each topic its one claimant. Between two of a person's labels, only they can choose."""
    claimants = defaultdict(list)
    unplaced = []
    for home, entry in claims:
        if home:
            claimants[home[0]].append(entry)
        elif entry.by_person:
            unplaced.append(entry)
    labels = {}
    for topic, entries in claimants.items():
        personal = [entry for entry in entries if entry.by_person]
        if len({entry.text for entry in personal or entries}) > 1:
            unplaced += personal
        else:
            winner = (personal or entries)[0]
            labels[topic] = _at(winner, topic, present)
    return labels, tuple(unplaced)


def _at(entry: Entry, topic: TopicId, present: Present) -> Entry:
    old, new = entry.fingerprint, present.topics[topic]
    # A cluster's earlier fingerprint may have been made with the texts, and so be the better one.
    better = old.members and old.digest == new.digest and len(old.words) > len(new.words)
    # The host's own id, not a NumPy integer that equals it.
    return replace(entry, id=present.ids[topic], fingerprint=old if better else new)


def _retried(placement: Placement, waiting: Sequence[Entry], present: Present) -> Placement:
    """Give labels that were unplaced before a topic that is clearly theirs, if one has come."""
    labels, changes = dict(placement.labels), placement.changes or Changes()
    newcomers = {*changes.appeared, *chain(*changes.split.values())}
    known = [entry for entry in still_unplaced(waiting, labels) if not is_empty(entry.fingerprint)]
    if known and newcomers:
        # By words alone: these may be several fits old, when the documents were in another order.
        matches = match([(e.id, e.fingerprint) for e in known], Present(present.topics))
        claims = [
            (found.home, _moved(entry, found))
            for entry, found in zip(known, matches, strict=True)
            if newcomers.intersection(found.home)
        ]
        for topic, entry in _settled(claims, present)[0].items():
            if topic not in labels or not labels[topic].by_person:
                labels[topic] = entry
    unplaced = still_unplaced([*waiting, *placement.unplaced], labels)
    return Placement(labels, unplaced, placement.changes)


def _changes(old: Sequence[TopicId], matches: Sequence[Match], present: Present) -> Changes | None:
    if all(found.exact for found in matches):
        return None
    pairs = zip(old, matches, strict=True)
    return between(old, present.topics, ((o, n) for o, found in pairs for n in found.successors))

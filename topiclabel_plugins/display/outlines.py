"""Trees and slices, laid out for the report."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.display.rows import Row, by_size, is_weak, one_line, percent, same_topics
from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.labels.tree import TopicTree

Slices = Mapping[Any, TopicLabels]


@dataclass(frozen=True)
class Branch:
    """One line of a tree. ``position`` is a leaf's place among the report's topics."""

    row: Row
    share: float
    depth: int
    is_parent: bool
    position: int | None


def branches(tree: TopicTree, labels: TopicLabels) -> list[Branch]:
    """List a tree from the top down, largest children first, with ``labels`` naming its leaves."""
    topics = {entry.id: entry for entry in labels.entries}
    leaves = {entry.id: entry for entry in tree.leaves.entries}
    pairs = [(topics[id], leaves[id].fingerprint.words) for id in leaves if id in topics]
    if not pairs or not same_topics(pairs):
        raise ValueError(
            "The tree's leaves are not the topics of these labels. "
            "Pass label_hierarchy's result for the same model."
        )
    entries = leaves | topics | {entry.id: entry for entry in tree.entries}
    positions = {id: position for position, id in enumerate(labels) if id not in tree}

    # A loop, since a tree of merges can be as deep as it has leaves.
    lines, opened = [], set()
    waiting = [(entry, 0) for entry in by_size(entries[id] for id in tree.roots)][::-1]
    while waiting:
        entry, depth = waiting.pop()
        share = min(entry.share or 0, 1)
        lines.append(Branch(Row.of(entry), share, depth, entry.id in tree, positions.get(entry.id)))
        if entry.id in tree and entry.id not in opened:
            opened.add(entry.id)
            children = by_size(entries[id] for id in tree.children[entry.id])
            waiting += [(child, depth + 1) for child in reversed(children)]
    return lines


def slice_cells(slices: Slices, labels: TopicLabels) -> list[dict[str, Any]]:
    """Give each slice's name, and what it says of the topic at each position in ``labels``."""
    positions = {id: position for position, id in enumerate(labels)}
    table = [
        {
            "name": one_line(name),
            "cells": {positions[e.id]: _cell(e) for e in part.entries if e.id in positions},
        }
        for name, part in slices.items()
    ]
    if table and not any(part["cells"] for part in table):
        raise ValueError(
            "The slices share no topic with these labels. "
            "Pass label_slices' result for the same model."
        )
    return table


def across_slices(slices: Slices) -> TopicLabels:
    """Give each topic its mean share and its most common label, a person's or a sound one first."""
    found: dict[Hashable, list[Entry]] = defaultdict(list)
    for part in slices.values():
        for entry in part.entries:
            found[entry.id].append(entry)

    def typical(topic: TopicId) -> Entry:
        entries = found[topic]
        uses = Counter(entry.text for entry in entries if not is_weak(entry))
        best = max(entries, key=lambda e: (e.by_person, not is_weak(e), uses[e.text], e.share or 0))
        shares = [entry.share for entry in entries if entry.share is not None]
        return replace(best, share=sum(shares) / len(slices) if shares else None)

    provenance = replace(next(iter(slices.values())).provenance, documents=None)
    return TopicLabels(map(typical, found), provenance)


def _cell(entry: Entry) -> tuple[str, str, float, str]:
    reason = one_line(entry.evidence.reason) if is_weak(entry) else ""
    return one_line(entry.text), percent(entry.share), round(float(entry.share or 0), 6), reason

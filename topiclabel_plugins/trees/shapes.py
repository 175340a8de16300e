"""Where a tree comes from: BERTopic's table of merges, a user's mapping, or φ."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.common.arrays import dense, normalised, with_data

Tree = dict[TopicId, tuple[TopicId, ...]]
Merge = tuple[int, int, int, float]  # parent, left child, right child, distance

_FAMILY = 3  # The mean number of children in a tree built from φ.
_MERGE_COLUMNS = ("Parent_ID", "Child_Left_ID", "Child_Right_ID", "Distance")


def from_words(top: sparse.csr_array, ids: Sequence[TopicId]) -> Tree:
    """Group topics by the words that they share, and those groups in turn, up to one root.

    The groups are cuts of Ward's tree: every merge would give too many parents to read.
    """
    count = len(ids)
    if count < 2:
        return {}
    holders = np.bincount(top.indices, minlength=top.shape[1])
    telling = with_data(top, np.sqrt(top.data) * np.log((1 + count) / holders[top.indices]))
    merges = hierarchy.linkage(np.sqrt(2 * _cosine_distances(telling)), "ward")

    tree: Tree = {}
    tops = list(ids)  # Each topic's highest ancestor so far.
    sizes = [round(count / _FAMILY**level) for level in range(1, count.bit_length())]
    for size in [*(size for size in sizes if size > 1), 1]:
        families: dict[int, dict[TopicId, None]] = {}
        # Older scipy leaves two points apart even when asked for one group.
        groups = hierarchy.fcluster(merges, size, "maxclust").tolist() if size > 1 else [1] * count
        for group, node in zip(groups, tops, strict=True):
            families.setdefault(group, {})[node] = None
        parents = {}
        for group, family in families.items():
            if len(family) > 1:
                parents[group] = name = f"group-{len(tree)}"
                while name in ids:
                    parents[group] = name = f"{name}'"
                tree[name] = tuple(family)
        tops = [parents.get(group, node) for group, node in zip(groups, tops, strict=True)]
    return tree


def merges_of(weights: Any) -> list[Merge]:
    """Return the merges of BERTopic's default tree: Ward's method on cosine distances."""
    count = weights.shape[0]
    if count < 2:
        return []
    rows = hierarchy.linkage(_cosine_distances(weights), "ward", optimal_ordering=True)
    return [(count + i, int(row[0]), int(row[1]), float(row[2])) for i, row in enumerate(rows)]


def merges_in(frame: Any, topics: Sequence[TopicId]) -> list[Merge]:
    """Read the result of BERTopic's ``hierarchical_topics``."""
    if missing := [name for name in _MERGE_COLUMNS if name not in frame.columns]:
        raise ValueError(
            f"hierarchy has no column {missing[0]}. Pass the result of model.hierarchical_topics()."
        )
    rows = zip(*(frame[name] for name in _MERGE_COLUMNS), strict=True)
    merges = sorted((int(up), int(left), int(right), float(gap)) for up, left, right, gap in rows)
    leaves = {child for merge in merges for child in merge[1:3]} - {merge[0] for merge in merges}
    if leaves != set(topics):
        raise ValueError(
            f"hierarchy joins {len(leaves)} topics that are not this model's {len(topics)}. "
            "Call model.hierarchical_topics() again after any change to the model."
        )
    return merges


def checked(tree: Mapping[TopicId, Iterable[TopicId]], ids: Sequence[TopicId]) -> Tree:
    """Return a mapping from parent to children, if it is a tree over these topics."""
    known = {node: node for node in (*tree, *ids)}
    result = {}
    for parent, family in tree.items():
        children = list(family) if isinstance(family, Iterable) else []
        if isinstance(family, str) or not children:
            raise ValueError(f"hierarchy gives {parent!r} no list of children. Pass their ids.")
        if unknown := [child for child in children if child not in known]:
            raise ValueError(
                f"hierarchy has {unknown[0]!r} under {parent!r}, but it is neither a topic of this "
                "model nor another parent. Pass the model's own ids."
            )
        result[known[parent]] = tuple(dict.fromkeys(known[child] for child in children))
    layers(result)
    return result


def layers(tree: Tree) -> list[list[TopicId]]:
    """List the parents by their height above the leaves. None in a layer is above another."""
    order = TopologicalSorter({parent: tree.keys() & family for parent, family in tree.items()})
    try:
        order.prepare()
    except CycleError as error:
        raise ValueError(
            f"hierarchy has {error.args[1][0]!r} below itself. Give each parent an id that is no "
            "topic's, and no loops."
        ) from None
    place, found = {parent: place for place, parent in enumerate(tree)}, []
    while order.is_active():
        found.append(sorted(order.get_ready(), key=place.__getitem__))
        order.done(*found[-1])
    return found


def _cosine_distances(vectors: Any) -> np.ndarray:
    unit = normalised(sparse.csr_array(vectors, dtype=float), power=2)
    return squareform(np.clip(1 - dense(unit @ unit.T), 0, 2), checks=False)

"""The labels of a topic tree."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from topiclabel_adapters.base import TopicId
from topiclabel_adapters.notices import require
from topiclabel_plugins.labels.records import Entry, Provenance
from topiclabel_plugins.labels.topic_labels import TopicLabels

if TYPE_CHECKING:
    import pandas as pd


class TopicTree(TopicLabels):
    """The labels of a tree's parents, with the tree itself. ``label_hierarchy`` returns one.

    Attributes
    ----------
    children : mapping from id to tuple of ids
        Each parent's children. A child is another parent, or else a key of ``leaves``.
    roots : tuple of ids
        The parents that have none of their own.
    leaves : TopicLabels
        The labels of the topics that have no children.
    distances : mapping from id to float
        In a BERTopic tree, how far apart each parent's two children are. Otherwise empty.

    Examples
    --------
    >>> leaves = TopicLabels([Entry(0, "Cricket"), Entry(1, "Tennis")])
    >>> tree = TopicTree([Entry(2, "Sport")], children={2: [0, 1]}, leaves=leaves)
    >>> tree.roots, tree[2], [tree.leaves[child] for child in tree.children[2]]
    ((2,), 'Sport', ['Cricket', 'Tennis'])
    """

    def __init__(
        self,
        entries: Iterable[Entry],
        provenance: Provenance | None = None,
        *,
        children: Mapping[TopicId, Iterable[TopicId]],
        leaves: TopicLabels,
        distances: Mapping[TopicId, float] | None = None,
    ) -> None:
        super().__init__(entries, provenance)
        self._children = {parent: tuple(children[parent]) for parent in self}
        self._distances = dict(distances or {})
        self.leaves = leaves

    @property
    def children(self) -> Mapping[TopicId, tuple[TopicId, ...]]:
        """Each parent's children."""
        return MappingProxyType(self._children)

    @property
    def roots(self) -> tuple[TopicId, ...]:
        """The parents that have none of their own."""
        below = {child for children in self._children.values() for child in children}
        return tuple(parent for parent in self if parent not in below)

    @property
    def distances(self) -> Mapping[TopicId, float]:
        """In a BERTopic tree, how far apart each parent's two children are."""
        return MappingProxyType(self._distances)

    def to_bertopic(self) -> "pd.DataFrame":
        """Return the table that BERTopic's ``hierarchical_topics`` gives, with these labels in it.

        Pass it to ``get_topic_tree``, or to ``visualize_hierarchy`` as ``hierarchical_topics``.
        """
        if self._distances.keys() != self.keys():
            raise ValueError(
                "This tree has no merge distances, so it is not one of BERTopic's. "
                "Call label_hierarchy(model, texts) with a BERTopic model."
            )
        names = {**self.leaves, **self}
        below = {leaf: [leaf] for leaf in self.leaves}
        rows = []
        for parent, (left, right) in self._children.items():  # Children come before their parent.
            below[parent] = sorted(below[left] + below[right], key=lambda leaf: int(str(leaf)))
            sides = str(left), names[left], str(right), names[right]
            rows.append((str(parent), self[parent], below[parent], *sides, self._distances[parent]))
        columns = ["Parent_ID", "Parent_Name", "Topics", "Child_Left_ID", "Child_Left_Name"]
        columns += ["Child_Right_ID", "Child_Right_Name", "Distance"]
        return require("pandas", "pandas").DataFrame(rows, columns=columns).iloc[::-1]

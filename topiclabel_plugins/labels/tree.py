"""The labels of a topic tree."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.records import Entry, Provenance
from topiclabel_plugins.labels.topic_labels import TopicLabels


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
    ) -> None:
        super().__init__(entries, provenance)
        self._children = {parent: tuple(children[parent]) for parent in self}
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

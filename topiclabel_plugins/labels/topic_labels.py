"""The result of labelling."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.records import Choice, Entry, Evidence, Mixtures, Provenance


class TopicLabels(Mapping[TopicId, str]):
    """An immutable mapping from the host's own topic ids to their labels."""

    def __init__(
        self,
        entries: Iterable[Entry],
        provenance: Provenance | None = None,
        *,
        unplaced: Iterable[Entry] = (),
        changes: object = None,
        mixtures: Callable[[], Mixtures] | None = None,
    ) -> None:
        self._entries = {entry.id: entry for entry in entries}
        self.provenance = provenance or Provenance()
        self.unplaced = tuple(unplaced)
        self.changes = changes
        self._mixtures = mixtures

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The whole record of each topic."""
        return tuple(self._entries.values())

    def __getitem__(self, topic: TopicId) -> str:
        return self._entries[topic].text

    def __iter__(self) -> Iterator[TopicId]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def ranked(self, topic: TopicId) -> tuple[Choice, ...]:
        """Return the method's labels for a topic, best first."""
        return self._entries[topic].ranked

    def explain(self, topic: TopicId) -> Evidence:
        """Return the evidence for a topic's label."""
        return self._entries[topic].evidence

"""The record of labels that is kept on a model, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.changes import Changes, plain_id
from topiclabel_plugins.labels.fingerprints import from_code, to_code
from topiclabel_plugins.labels.records import Choice, Entry, Evidence, Fingerprint, Provenance

FORMAT = 1


@dataclass(frozen=True)
class Ledger:
    """A model's labels, and its topics as they were when those were written.

    Attributes
    ----------
    topics
        Every topic's fingerprint, since a person may later name one that has no label.
    labels
        The labels, with no quotes.
    unplaced
        A person's labels that have no topic.
    changes
        What the host did to its topics since it was last labelled.
    reported
        The unplaced labels that a labelling has already warned of.
    """

    topics: Mapping[TopicId, Fingerprint] = field(default_factory=dict)
    labels: Mapping[TopicId, Entry] = field(default_factory=dict)
    unplaced: tuple[Entry, ...] = ()
    provenance: Provenance = field(default_factory=Provenance)
    changes: Changes | None = None
    reported: frozenset[str] = frozenset()

    def to_json(self) -> dict[str, Any]:
        """Return the record in JSON's types."""
        return {
            "format": FORMAT,
            "topics": [[topic, to_code(sketch)] for topic, sketch in self.topics.items()],
            "labels": [_row(entry) for entry in self.labels.values()],
            # An unplaced label may come from a clustering, whose ids can be of any type.
            "unplaced": [
                [e.id if type(e.id) is int else str(e.id), e.text, to_code(e.fingerprint)]
                for e in self.unplaced
            ],
            "provenance": {**vars(self.provenance), "settings": dict(self.provenance.settings)},
            "changes": self.changes and self.changes.to_json(),
            "reported": sorted(self.reported),
        }

    @classmethod
    def from_json(cls, record: Mapping[str, Any] | None) -> "Ledger":
        """Read what ``to_json`` gave, or raise ValueError. None is a model with no record."""
        if record is None:
            return cls()
        try:
            if record["format"] <= FORMAT:
                return _ledger(record)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(
                f"The record of labels on this model is damaged ({error!r}). "
                "Remove it with clear_labels(model), which returns the labels that it can read."
            ) from error
        raise NewerRecordError(
            f"The labels on this model are in format {record['format']}, and this version reads "
            f"format {FORMAT}. Upgrade with: pip install --upgrade topiclabel-plugins"
        )


class NewerRecordError(ValueError):
    """The record was written by a later version, so it is not ours to read or remove."""


def _row(entry: Entry) -> dict[str, Any]:
    evidence = entry.evidence
    return {
        "id": entry.id,
        "text": str(entry.text),
        "by_person": bool(entry.by_person),
        "ranked": [[str(choice.text), float(choice.score)] for choice in entry.ranked],
        "coverage": None if evidence.coverage is None else float(evidence.coverage),
        "runner_up": evidence.runner_up and str(evidence.runner_up),
        "reason": evidence.reason,
        "share": None if entry.share is None else float(entry.share),
        "top_words": [[str(word), float(weight)] for word, weight in entry.top_words],
    }


def _ledger(record: Mapping[str, Any]) -> Ledger:
    topics = {plain_id(topic): from_code(code) for topic, code in record["topics"]}
    labels = [
        Entry(
            plain_id(row["id"]),
            row["text"],
            row["by_person"],
            tuple(Choice(*pair) for pair in row["ranked"]),
            Evidence(row["coverage"], runner_up=row["runner_up"], reason=row["reason"]),
            row["share"],
            tuple((word, weight) for word, weight in row["top_words"]),
            topics[plain_id(row["id"])],
        )
        for row in record["labels"]
    ]
    return Ledger(
        topics,
        {entry.id: entry for entry in labels},
        tuple(
            Entry(topic, text, True, fingerprint=from_code(code))
            for topic, text, code in record["unplaced"]
        ),
        Provenance(**record["provenance"]),
        record["changes"] and Changes.from_json(record["changes"]),
        frozenset(record["reported"]),
    )

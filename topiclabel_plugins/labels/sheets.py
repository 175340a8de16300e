"""Writing review sheets: a row for each topic, for a person to edit in a spreadsheet."""

from dataclasses import dataclass, field

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.records import Entry, Fingerprint
from topiclabel_plugins.labels.row_codes import Saved, pack
from topiclabel_plugins.labels.table_writer import Cell, Column, table_bytes
from topiclabel_plugins.labels.topic_labels import TopicLabels

COLUMNS = (
    Column("topic", 8, number_format="General"),
    Column("label", 26),
    Column("your label", 26, to_fill=True),
    Column("alternatives", 26),
    Column("top words", 36),
    Column("quotes", 80),
    Column("share", 8, number_format="0.0%"),
    Column("status", 24),
)
_NOTES = "notes"
CODE = Column("fingerprint", 12, is_code=True)
_TOP_WORDS = 10


@dataclass
class Additions:
    """What a person put in a sheet besides labels.

    ``notes`` holds, for each topic, its cells in the columns that ``headings`` names.
    ``remarks`` are the numbers of rows with words that are neither labels nor notes.
    """

    titles: list[list[str]] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    notes: dict[tuple[TopicId, Fingerprint], list[str]] = field(default_factory=dict)
    remarks: list[int] = field(default_factory=list)

    def of(self, entry: Entry) -> tuple[TopicId, Fingerprint] | None:
        """Return the key of an entry's notes. Those typed from scratch go by the id alone."""
        keys = ((entry.id, entry.fingerprint), (entry.id, Fingerprint()))
        return next((key for key in keys if key in self.notes), None)


def sheet_bytes(labels: TopicLabels, suffix: str, additions: Additions) -> bytes:
    """Return a review sheet, with what a person had added to the one that it replaces."""
    headings = additions.headings or [_NOTES]
    provenance = labels.provenance

    def row(entry: Entry, placed: bool) -> list[Cell]:
        key = additions.of(entry)
        return [
            id_cell(entry.id) if placed else None,
            entry.text,
            None,
            entry.alternatives,
            top_words_cell(entry),
            tuple(" ".join(quote.text.split()) for quote in entry.evidence.quotes),
            None if entry.share is None else round(float(entry.share), 4),
            status_cell(entry, placed),
            *(additions.notes[key] if key else [None] * len(headings)),
            pack(Saved(entry, placed, provenance)),
        ]

    rows = [row(entry, True) for entry in labels.entries]
    rows += [row(entry, False) for entry in labels.unplaced]
    columns = [*COLUMNS, *(Column(name, to_fill=True) for name in headings), CODE]
    return table_bytes(suffix, columns, rows, additions.titles)


def id_cell(topic: TopicId) -> Cell:
    """Return a topic's id as a cell. A spreadsheet rounds numbers of over 15 digits."""
    return topic if type(topic) is int and abs(topic) < 10**9 else str(topic)


def top_words_cell(entry: Entry) -> str:
    """Return a topic's top words as a cell."""
    return ", ".join(word for word, _ in entry.top_words[:_TOP_WORDS])


def status_cell(entry: Entry, placed: bool) -> str | None:
    """Return what a reviewer should know of a label, as a cell."""
    if not placed:
        return "A person's label that fits no topic of this model"
    if entry.by_person:
        return "A person's label"
    return f"Weak: {entry.evidence.reason}" if entry.evidence.weak else None

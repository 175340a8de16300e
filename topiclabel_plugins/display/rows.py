"""What every display says about a topic, as plain text on one line."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.labels.topic_labels import TopicLabels

TOP_WORDS = 10
WEAK_NOTE = "Weak label: check it before use."
PERSON_NOTE = "Set by a person."

# Control characters steer terminals, and direction overrides reorder the text around them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SURROGATES = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Row:
    """One topic, ready to be escaped for a format. ``share`` is empty where it is unknown."""

    id: str
    label: str
    share: str
    words: tuple[str, ...]
    weak: bool
    by_person: bool

    @classmethod
    def of(cls, entry: Entry) -> "Row":
        return cls(
            one_line(entry.id),
            one_line(entry.text),
            percent(entry.share),
            tuple(one_line(word) for word, _ in entry.top_words[:TOP_WORDS]),
            is_weak(entry),
            entry.by_person,
        )

    def mark(self, weak: str, by_person: str) -> str:
        """Return whichever of a format's two marks this topic takes, if any."""
        return weak if self.weak else by_person if self.by_person else ""


def real_topics(labels: TopicLabels) -> list[Entry]:
    """Leave out a pool of outliers, which nobody counts among a model's topics."""
    return [entry for entry in labels.entries if not entry.fingerprint.pool]


def is_weak(entry: Entry) -> bool:
    """A weak label asks for a person's eye, which a person's own label has had."""
    return entry.evidence.weak and not entry.by_person


def same_topics(pairs: Iterable[tuple[Entry, Iterable[str]]]) -> bool:
    """Say whether labels were made for some topics, given each one's words from another source."""
    for entry, terms in pairs:
        sketch = entry.fingerprint
        # Words that tie with the last are there by chance. Long ones are stored cut short.
        weighted = zip(sketch.words[:TOP_WORDS], sketch.weights, strict=False)
        ours = [word for word, weight in weighted if weight > sketch.weights[-1]]
        theirs = {word for term in terms for word in (term, *term.split())}
        shared = sum(any(word.startswith(start) for word in theirs) for start in ours)
        if shared < min(len(ours), len(theirs)) // 2:
            return False
    return True


def rows_of(labels: TopicLabels) -> list[Row]:
    """Return a row for each topic, in the model's order."""
    require_labels(labels)
    return [Row.of(entry) for entry in labels.entries]


def require_labels(labels: object, name: str = "labels") -> None:
    """Refuse anything but the library's own result."""
    if not isinstance(labels, TopicLabels):
        raise TypeError(
            f"{name} must be TopicLabels, not {type(labels).__name__}. "
            "Pass what label_topics, read_labels or load_labels returned."
        )


def footnotes(rows: Iterable[Row], weak: str, by_person: str) -> list[str]:
    """Explain those of a format's two marks that are in use."""
    used = {row.mark(weak, by_person) for row in rows}
    notes = {weak: WEAK_NOTE, by_person: PERSON_NOTE}
    return [f"{mark} {note}" for mark, note in notes.items() if mark in used]


def unplaced_note(labels: TopicLabels, most: int = 5) -> list[str]:
    """Mention the earlier labels that found no topic, if there are any."""
    if not labels.unplaced:
        return []
    names = ", ".join(f'"{one_line(entry.text)}"' for entry in labels.unplaced[:most])
    more = ", ..." if len(labels.unplaced) > most else ""
    count = counted(len(labels.unplaced), "earlier label")
    return [f"{count} found no topic (kept in .unplaced): {names}{more}"]


def by_size(entries: Iterable[Entry]) -> list[Entry]:
    """Put the largest topics first. Ties keep the model's order."""
    return sorted(entries, key=lambda entry: -(entry.share or 0))


def printable(text: str) -> str:
    """Make text safe to show and to encode, keeping every character's position."""
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub(" ", text))


def one_line(value: object) -> str:
    """Return a value as printable text with single spaces."""
    return " ".join(printable(str(value)).split())


def percent(share: float | None) -> str:
    """Format a share, never rounding a topic that has some down to none."""
    if share is None:
        return ""
    if 0 < share < 0.00095:
        return "<0.01%" if share < 0.00005 else f"{share:.2%}"
    return f"{share:.1%}"


def counted(count: int, noun: str) -> str:
    """Return "1 topic" or "1,200 topics"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

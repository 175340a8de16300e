"""What a labelling inherits: the labels on the model, and those passed as ``keep``."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from topiclabel_adapters.base import Fitted, TopicId
from topiclabel_adapters.notices import warn
from topiclabel_adapters.registry import adapter_for
from topiclabel_adapters.topics import Topics
from topiclabel_plugins.labels.changes import Changes, listed
from topiclabel_plugins.labels.fingerprints import fingerprints
from topiclabel_plugins.labels.ledger import Ledger
from topiclabel_plugins.labels.matching import Present
from topiclabel_plugins.labels.placing import Placement, overlay, place_given, place_stored
from topiclabel_plugins.labels.records import Entry, Fingerprint


@dataclass(frozen=True)
class Inheritance:
    """Earlier labels, under the present ids.

    Attributes
    ----------
    kept
        Labels that must stand: a person's from the model, and all that ``keep`` carries over.
    standing
        Every label on the model that is still valid, ours included.
    unplaced
        A person's labels that have no topic, or that two of them now share.
    changes
        What became of the earlier topics, or None if they are as they were.
    """

    kept: dict[TopicId, Entry]
    standing: dict[TopicId, Entry]
    unplaced: tuple[Entry, ...] = ()
    changes: Changes | None = None


def inherit(
    model: Any,
    current: Mapping[TopicId, Fingerprint],
    *,
    keep: Mapping[Any, str] | None,
    overwrite: bool,
    fitted: Fitted | None = None,
) -> Inheritance:
    """Find the labels that a labelling starts from, and warn of any newly left without a topic.

    Parameters
    ----------
    model
        The host's model, ``Topics``, or None. It is not changed.
    current
        ``fingerprints(fitted)``.
    keep
        Earlier labels to carry over. A person's label on the model comes before them, unless
        theirs is a renaming of it.
    overwrite
        Leave a person's labels on the model out of ``kept`` and ``unplaced``.
    fitted
        What ``current`` was made from. Its ``clustering`` lets clusters be matched by their
        documents, which is exact after a merge. Without it, the model is read again if need be.
    """
    if isinstance(model, Topics):
        model = model.origin and model.origin.model
    ledger, own = Ledger(), Placement({})
    stored = None if model is None else adapter_for(model).load(model)
    if stored is not None:
        ledger = Ledger.from_json(stored.record)
    if fitted is None and model is not None and any(s.members for s in current.values()):
        fitted = adapter_for(model).read(model)
    present = present_of(fitted, current) if fitted else Present(current)
    if stored is not None:
        own = place_stored(stored, ledger, present)

    carried = Placement({}) if keep is None else place_given(keep, present)
    renamed = {(topic, old) for topic, entry in carried.labels.items() for old in entry.replaces}
    personal = {
        topic: entry
        for topic, entry in own.labels.items()
        if entry.by_person and (topic, entry.text) not in renamed
    }
    result = Placement({}) if overwrite else Placement(personal, own.unplaced)
    result, changes = overlay(carried, result), carried.changes or own.changes
    warn_undated(() if overwrite else own.undated)
    warn_unplaced(entry for entry in result.unplaced if entry.text not in ledger.reported)
    return Inheritance(result.labels, own.labels, result.unplaced, changes)


def present_of(fitted: Fitted, current: Mapping[TopicId, Fingerprint] | None = None) -> Present:
    """Return a model's topics in the form that matching takes."""
    assignments = None if fitted.clustering is None else fitted.clustering.assignments
    return Present(fingerprints(fitted) if current is None else current, assignments)


def warn_undated(entries: Iterable[Entry]) -> None:
    """Tell the user of a person's labels that may have been meant for an id's earlier topic."""
    if names := [f"{entry.text!r} (topic {entry.id!r})" for entry in entries]:
        warn(
            "The model's topics were renumbered while nothing was watching it, and it does not "
            f"record whether these labels were set before or after: {listed(names)}. They stay "
            "where the model shows them. Move any that you set before, with write_labels."
        )


def warn_unplaced(entries: Iterable[Entry]) -> None:
    """Tell the user of a person's labels that are on no topic."""
    if names := [repr(entry.text) for entry in entries]:
        warn(
            f"These labels of a person's are on no topic, because theirs has gone, has split or "
            f"is claimed by another: {listed(names)}. They are kept in .unplaced. To place one, "
            f"call write_labels(model, {{topic: {names[0]}}})."
        )

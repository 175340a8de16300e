"""The whole record of a labelling, in JSON's types. docs/formats.md describes it."""

import json
import math
import zlib
from dataclasses import replace
from datetime import date, datetime
from graphlib import TopologicalSorter
from typing import Any

import msgspec
import numpy as np

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.changes import Changes
from topiclabel_plugins.labels.fingerprints import from_code, to_code
from topiclabel_plugins.labels.records import Entry, Provenance
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.labels.tree import TopicTree

FORMAT = "topiclabel-plugins"
FORMAT_VERSION = 1


class _Tree(msgspec.Struct):
    children: list[list[Any]]  # For each entry in turn.
    leaves: dict[str, Any]
    distances: list[float | None] = []  # Likewise, in a BERTopic tree.


class _Record(msgspec.Struct):
    entries: list[dict[str, Any]]
    provenance: Provenance
    unplaced: list[dict[str, Any]] = []
    changes: dict[str, Any] | None = None
    tree: _Tree | None = None


def to_record(labels: TopicLabels) -> dict[str, Any]:
    """Return all that the labels know, apart from their documents' θ."""
    record = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "provenance": to_plain(labels.provenance),
        "entries": [entry_to_json(entry) for entry in labels.entries],
        "unplaced": [entry_to_json(entry) for entry in labels.unplaced],
    }
    if labels.changes is not None:
        changes = labels.changes.to_json()
        record["changes"] = {kind: id_to_json(ids) for kind, ids in changes.items()}
    if isinstance(labels, TopicTree):
        record["tree"] = {
            "children": [id_to_json(labels.children[parent]) for parent in labels],
            "leaves": to_record(labels.leaves),
        }
        if labels.distances:
            record["tree"]["distances"] = to_plain(list(map(labels.distances.get, labels)))
    return record


def from_record(data: object) -> TopicLabels:
    """Rebuild labels from ``to_record``'s result, or raise a ValueError that says what is wrong."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(
            "It is not a label file of topiclabel-plugins. Give a file that labels.save() wrote "
            "or that the report downloaded."
        )
    check_version(data.get("format_version"))
    try:
        record = msgspec.convert(data, _Record)
        entries = [entry_from_json(entry) for entry in record.entries]
        if record.tree is not None:
            return _tree(entries, record.provenance, record.tree)
        changes = record.changes and Changes.from_json(
            {kind: id_from_json(ids) for kind, ids in record.changes.items()}
        )
        unplaced = map(entry_from_json, record.unplaced)
        return TopicLabels(entries, record.provenance, unplaced=unplaced, changes=changes or None)
    except ValueError as error:
        raise ValueError(f"It is damaged ({error}). Mend it, or save the labels again.") from error


def check_version(version: object) -> None:
    """Refuse a stored form that this release does not know."""
    if type(version) is not int or version < 1:
        raise ValueError("Its format version is missing or damaged. Save the labels again.")
    if version > FORMAT_VERSION:
        raise ValueError(
            f"It has format version {version}, which is newer than this release reads "
            f"({FORMAT_VERSION}). Run: pip install --upgrade topiclabel-plugins"
        )


def to_bytes(record: object, indent: int | None = None) -> bytes:
    """Encode a record as UTF-8 JSON. Half an emoji, which UTF-8 cannot hold, becomes "?"."""
    text = json.dumps(record, ensure_ascii=False, allow_nan=False, indent=indent)
    return text.encode(errors="replace")


def parse(text: str | bytes) -> Any:
    """Decode JSON. It can spell half an emoji, which cannot be printed, so that becomes "?"."""
    return json.loads(json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace"))


def to_plain(value: object) -> Any:
    """Return a record in JSON's types. JSON has no infinity or NaN, so they become strings."""

    def plain(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: plain(part) for key, part in item.items()}
        if isinstance(item, list | tuple):
            return [plain(part) for part in item]
        return str(item) if isinstance(item, float) and not math.isfinite(item) else item

    return plain(msgspec.to_builtins(value, enc_hook=lambda number: number.tolist(), str_keys=True))


def entry_to_json(entry: Entry) -> dict[str, Any]:
    """Return one topic's record."""
    data = to_plain(replace(entry, id=None))
    del data["source"]
    if not entry.replaces:
        del data["replaces"]
    return {**data, "id": id_to_json(entry.id), "checksum": _checksum(entry.text)}


def entry_from_json(data: dict[str, Any]) -> Entry:
    """Rebuild one topic's record. A label that was changed in the file is a person's."""
    try:
        entry = msgspec.convert(data, Entry, strict=False, dec_hook=lambda _, id: id_from_json(id))
    except msgspec.ValidationError as error:
        raise ValueError(f"topic {data.get('id')!r}: {error}") from error
    weights = [entry.share or 0, entry.evidence.coverage or 0, *(w for _, w in entry.top_words)]
    if not entry.text.strip():
        raise ValueError(f"topic {entry.id!r} has an empty label")
    if not all(0 <= weight < 1e30 for weight in weights):
        raise ValueError(f"topic {entry.id!r} has a weight that is negative or no number")
    try:
        from_code(to_code(entry.fingerprint))
    except ValueError as error:
        raise ValueError(f"topic {entry.id!r} has an impossible fingerprint") from error

    is_ours = not entry.by_person and entry.ranked and entry.ranked[0].text == entry.text
    if data.get("checksum") == _checksum(entry.text) or is_ours:
        return entry
    before = entry.ranked[0].text if entry.ranked else ""
    return replace(entry, text=before, by_person=False).renamed(entry.text)


def id_to_json(topic: TopicId) -> Any:
    """Return a topic id in a form from which ``id_from_json`` makes an equal one."""
    if isinstance(topic, np.number | np.bool_):
        topic = topic.item()
    if isinstance(topic, tuple | list):
        return [id_to_json(part) for part in topic]
    if isinstance(topic, date):
        return {"datetime" if isinstance(topic, datetime) else "date": topic.isoformat()}
    if topic is None or isinstance(topic, int | str):
        return topic
    if isinstance(topic, float) and math.isfinite(topic):
        return topic
    raise TypeError(
        f"The topic id {topic!r} cannot be stored in a file. Use numbers, strings, dates or "
        "tuples of these as ids."
    )


def id_from_json(data: Any) -> TopicId:
    """Undo ``id_to_json``."""
    match data:
        case list():
            return tuple(map(id_from_json, data))
        case {"datetime": str(text)}:
            return datetime.fromisoformat(text)
        case {"date": str(text)}:
            return date.fromisoformat(text)
        case None | int() | str():
            return data
        case float() if math.isfinite(data):
            return data
    raise ValueError(f"{data!r} is not a topic id")


def _tree(entries: list[Entry], provenance: Provenance, tree: _Tree) -> TopicTree:
    if len(tree.children) != len(entries):
        raise ValueError("its tree does not list each parent's children")
    children = {
        entry.id: [id_from_json(child) for child in below]
        for entry, below in zip(entries, tree.children, strict=True)
    }
    leaves = from_record(tree.leaves)
    if not all(c in children or c in leaves for below in children.values() for c in below):
        raise ValueError("its tree names a topic that has no label")
    TopologicalSorter(children).prepare()  # Raises a ValueError if a parent is its own ancestor.
    if tree.distances and len(tree.distances) != len(entries):
        raise ValueError("its tree does not list each parent's distance")
    pairs = zip(children, tree.distances, strict=False)
    distances = {parent: distance for parent, distance in pairs if distance is not None}
    return TopicTree(entries, provenance, children=children, leaves=leaves, distances=distances)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))

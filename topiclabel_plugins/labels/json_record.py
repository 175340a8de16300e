"""The whole record of a labelling, in JSON's types. docs/formats.md describes it."""

import json
import math
import zlib
from dataclasses import replace
from datetime import date, datetime
from typing import Any

import msgspec
import numpy as np

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.records import Entry, Provenance
from topiclabel_plugins.labels.topic_labels import TopicLabels

FORMAT = "topiclabel-plugins"
FORMAT_VERSION = 1


class _Record(msgspec.Struct):
    entries: list[dict[str, Any]]
    provenance: Provenance
    unplaced: list[dict[str, Any]] = []


def to_record(labels: TopicLabels) -> dict[str, Any]:
    """Return all that the labels know, apart from their documents' θ."""
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "provenance": to_plain(labels.provenance),
        "entries": [entry_to_json(entry) for entry in labels.entries],
        "unplaced": [entry_to_json(entry) for entry in labels.unplaced],
    }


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
        return TopicLabels(
            map(entry_from_json, record.entries),
            record.provenance,
            unplaced=map(entry_from_json, record.unplaced),
        )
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
    """Encode a record as UTF-8 JSON."""
    text = json.dumps(record, ensure_ascii=False, allow_nan=False, indent=indent)
    return text.encode("utf-8", "backslashreplace")  # Gives JSON's own escape for half an emoji.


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
    return {**data, "id": id_to_json(entry.id), "checksum": _checksum(entry.text)}


def entry_from_json(data: dict[str, Any]) -> Entry:
    """Rebuild one topic's record. A label that was changed in the file is a person's."""
    try:
        entry = msgspec.convert(data, Entry, strict=False, dec_hook=lambda _, id: id_from_json(id))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise ValueError(f"topic {data.get('id')!r}: {error}") from error
    sketch, evidence = entry.fingerprint, entry.evidence
    weights = [entry.share or 0, evidence.coverage or 0, *sketch.weights]
    weights += [weight for _, weight in entry.top_words]
    for fault, found in {
        "its label is empty": not entry.text.strip(),
        "a weight is negative or no number": not all(0 <= weight < 1e30 for weight in weights),
        "its fingerprint's words and weights do not pair": len(sketch.words) != len(sketch.weights),
    }.items():
        if found:
            raise ValueError(f"topic {entry.id!r}: {fault}")

    is_ours = not entry.by_person and entry.ranked and entry.ranked[0].text == entry.text
    if data.get("checksum") == _checksum(entry.text) or is_ours:
        return entry
    before = entry.ranked[0].text if entry.ranked else ""
    return replace(entry, text=before).renamed(entry.text)


def id_to_json(topic: TopicId) -> Any:
    """Return a topic id in a form from which ``id_from_json`` makes an equal one."""
    if isinstance(topic, np.number | np.bool_):
        topic = topic.item()
    if isinstance(topic, tuple):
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


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "backslashreplace"))

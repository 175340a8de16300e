"""The cell by which a sheet's row remembers its topic, and the label that it was saved with."""

import base64
import re
import zlib
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from topiclabel_plugins.labels import json_record
from topiclabel_plugins.labels.records import Entry, Provenance
from topiclabel_plugins.labels.table_writer import MAX_CELL_CHARACTERS

_MAX_RECORD_BYTES = 200_000
_MAX_PROVENANCE_BYTES = 2_000  # Every row holds it, since any row may be deleted.


class Saved(NamedTuple):
    """What a row held when it was written."""

    entry: Entry
    placed: bool
    provenance: Provenance


def pack(saved: Saved) -> str:
    """Return a row's code. It holds no quotes, so deleting their column removes them."""
    entry = replace(saved.entry, evidence=replace(saved.entry.evidence, quotes=()))
    provenance = json_record.to_plain(saved.provenance)
    if len(json_record.to_bytes(provenance)) > _MAX_PROVENANCE_BYTES:
        provenance = {}
    data = json_record.to_bytes([json_record.entry_to_json(entry), saved.placed, provenance])
    code = f"tl{json_record.FORMAT_VERSION}:{base64.b64encode(zlib.compress(data)).decode()}"
    if len(data) > _MAX_RECORD_BYTES or max(len(code), len(entry.text)) >= MAX_CELL_CHARACTERS - 1:
        raise ValueError(
            f"The label and alternatives of topic {entry.id!r} are too long for a spreadsheet's "
            f"cell, which holds {MAX_CELL_CHARACTERS:,} characters. Save them as .json."
        )
    return code


def unpack(code: str) -> Saved:
    """Undo ``pack``, or raise a ValueError that says what is wrong."""
    damaged = ValueError(
        "Its fingerprint was changed. Copy that cell back from the original sheet."
    )
    parts = re.fullmatch(r"tl([0-9]{1,9}):(.+)", "".join(code.split()))
    if not parts:
        raise damaged
    json_record.check_version(int(parts[1]))
    try:
        stream = zlib.decompressobj()
        data = stream.decompress(base64.b64decode(parts[2]), _MAX_RECORD_BYTES + 1)
        entry, placed, provenance = msgspec.convert(
            json_record.parse(data), tuple[dict[str, Any], bool, Provenance]
        )
        saved = Saved(json_record.entry_from_json(entry), placed, provenance)
    except (ValueError, zlib.error, RecursionError) as error:
        raise damaged from error
    if not stream.eof:  # The checksum comes last.
        raise damaged
    return saved

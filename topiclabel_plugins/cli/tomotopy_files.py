"""Telling which class saved a tomotopy file, and whether the file is whole.

tomotopy kills the process, or hangs, if it is given a cut-off file or another class's.
"""

import mmap
import re
import struct
from pathlib import Path

# A file begins with its family and its term weighting. Then come named fields.
_START = re.compile(rb"([A-Za-z]{3,4})\0{1,2}(?:one|idf|pmi)\0\0TPTK")
# A field's mark and version, its size from there on, its name's length, and how many follow it.
_FIELD = struct.Struct("<4sIQII")
_SIZE_ENDS = 16
_FAMILIES = {
    b"LDA": "LDAModel",
    b"DMR": "DMRModel",
    b"CTM": "CTModel",
    b"DTM": "DTModel",
    b"PTM": "PTModel",
    b"SLDA": "SLDAModel",
    b"LLDA": "LLDAModel",
    b"PLDA": "PLDAModel",
    b"hLDA": "HLDAModel",
}


def is_model(head: bytes) -> bool:
    """Say whether a file that begins so is one of tomotopy's."""
    return _START.match(head) is not None


def class_of(path: Path) -> str:
    """Return the name of the class that saved a file, or raise a ValueError if it is cut off."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        start = _START.match(data[:32])
        if not start or start[1] not in _FAMILIES:
            raise ValueError("its class is not one that this command knows")
        fields, end = _model_fields(data, start.end() - 4)
        last = data.rfind(b"TPTK")
        # After the model's fields comes the number of documents, and then each one's fields.
        if data[end : end + 4] == bytes(4):
            is_whole = len(data) == end + 4
        else:
            is_whole = last > end and _field(data, last)[2:] == (len(data), 0)
        if not is_whole:
            raise ValueError("the file is cut off")

        if b"K2" in fields:  # HPA has a prior for its root as well as for each super-topic.
            (topics,) = struct.unpack_from("<H", data, fields[b"K"])
            (priors,) = struct.unpack_from("<I", data, fields[b"alphas"])
            return "PAModel" if priors == topics else "HPAModel"
    if start[1] == b"LDA" and b"gamma" in fields:
        return "MGLDAModel" if b"KL" in fields else "HDPModel"
    return "GDMRModel" if b"degreeByF" in fields else _FAMILIES[start[1]]


def _model_fields(data: mmap.mmap, at: int) -> tuple[dict[bytes, int], int]:
    """Return where each field's value begins, and where the last one ends."""
    fields = {}
    while data[at : at + 4] == b"TPTK":
        name, value, at, _ = _field(data, at)
        fields[name] = value
    return fields, at


def _field(data: mmap.mmap, at: int) -> tuple[bytes, int, int, int]:
    name = at + _FIELD.size
    if name > len(data):
        raise ValueError("the file is cut off")
    _, _, size, length, following = _FIELD.unpack_from(data, at)
    return (
        data[name : name + length].rstrip(b"\0"),
        name + length,
        at + _SIZE_ENDS + size,
        following,
    )

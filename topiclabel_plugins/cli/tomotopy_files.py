"""Telling which class saved a tomotopy file, and whether the file is whole.

tomotopy kills the process, or hangs, if it is given a cut-off file or another class's.
"""

import mmap
import re
import struct
import subprocess
import sys
from pathlib import Path

# A file begins with its family and its term weighting. Then come named fields.
_START = re.compile(rb"([A-Za-z]{3,4})\0{1,2}(?:one|idf|pmi)\0\0TPTK")
# A field's mark and version, its size without those two, its name's length, and how many follow it.
_FIELD = struct.Struct("<4sIQII")
_SIZE_BEGINS = 8
# The child must not import from the working folder, which "-c" puts first on its path.
_TRIAL = (
    "import sys; sys.path = [folder for folder in sys.path if folder]; "
    "import tomotopy; getattr(tomotopy, sys.argv[1]).load(sys.argv[2])"
)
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
        # After the model's fields come its counts, and then the fields of any documents.
        if len(data) < end + _FIELD.size or (
            last > end and _field(data, last)[2:] != (len(data), 0)
        ):
            raise ValueError("the file is cut off")
        name = _class_name(start[1], fields, data)
    # Each class lays out its counts in its own way, so only tomotopy can tell where they end.
    trial = [sys.executable, "-c", _TRIAL, name, str(path)]
    if last < end and subprocess.run(trial, capture_output=True, check=False).returncode:
        raise ValueError("the file is cut off or damaged")
    return name


def _class_name(family: bytes, fields: dict[bytes, int], data: mmap.mmap) -> str:
    if b"K2" in fields:  # HPA has a prior for its root as well as for each super-topic.
        (topics,) = struct.unpack_from("<H", data, fields[b"K"])
        (priors,) = struct.unpack_from("<I", data, fields[b"alphas"])
        return "PAModel" if priors == topics else "HPAModel"
    if family == b"LDA" and b"gamma" in fields:
        return "MGLDAModel" if b"KL" in fields else "HDPModel"
    return "GDMRModel" if b"degreeByF" in fields else _FAMILIES[family]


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
        at + _SIZE_BEGINS + size,
        following,
    )

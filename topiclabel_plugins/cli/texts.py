"""Reading the documents from a file or a folder, piece by piece."""

import gzip
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from topiclabel_adapters.notices import require
from topiclabel_plugins.labels.table_reader import (
    TABLE_SUFFIXES,
    Row,
    heading,
    read_lines,
    read_table,
)

_PLAINEST = ("text", "texts", "full text", "raw text")
_NAMES = (
    *_PLAINEST,
    *("document", "documents", "doc", "docs", "content", "contents", "body", "article", "abstract"),
    *("review", "tweet", "message", "comment", "response", "answer", "transcript", "sentence"),
)
_SAMPLE = 200
_CLUTTER = ("desktop.ini", "thumbs.db")
_UNREADABLE = (".xls", ".ods", ".doc", ".docx", ".pdf", ".rtf", ".zip", ".rds", ".rdata", ".pkl")


class Text(NamedTuple):
    """A document, with its row or its file's name. A blank row may or may not be a document."""

    place: int | str
    content: Any
    is_blank: bool = False
    listed: int = 0  # A file's place in the order that the system lists its folder.


@dataclass(frozen=True)
class Reading:
    """What the user said about the file, and how to tell them what was assumed."""

    column: str | None
    has_header: bool
    encoding: str | None
    say: Callable[[str], None]


def open_texts(path: Path, reading: Reading, scratch: ExitStack) -> Iterator[Text]:
    """Open the documents at ``path``. Faults that show at its start are raised at once."""
    if str(path) != "-" and not path.exists():
        raise FileNotFoundError(f"There are no texts at {path}. Check the name and folder.")
    if path.is_dir() or (path.is_file() and path.suffix.lower() != ".gz"):
        return _opened(path, reading)
    texts = _from_copy(_spooled(path, scratch), path, reading)
    return chain([next(texts)], texts)


def _from_copy(copy: Path, path: Path, reading: Reading) -> Iterator[Text]:
    """Read a temporary copy, but speak of the user's own file."""

    def renamed(message: str) -> str:
        return message.replace(str(copy), "standard input" if str(path) == "-" else str(path))

    try:
        yield from _opened(copy, replace(reading, say=lambda said: reading.say(renamed(said))))
    except ValueError as error:
        raise ValueError(renamed(str(error))) from error


def _opened(path: Path, reading: Reading) -> Iterator[Text]:
    suffix = path.suffix.lower()
    if path.is_dir():
        texts = _folder(path, reading)
    elif suffix in _UNREADABLE:
        raise ValueError(f"Cannot read {suffix} files. Save {path} as .csv, .xlsx or plain text.")
    elif suffix == ".parquet":
        texts = _parquet(path, reading)
    elif suffix in (".jsonl", ".ndjson", ".json"):
        texts = _json(path, reading)
    elif suffix in (*TABLE_SUFFIXES, ".tab") or reading.column:
        texts = _table(path, reading)
    else:
        lines = enumerate(read_lines(path, reading.encoding), 1)
        texts = (Text(number, line.rstrip("\r\n"), not line.strip()) for number, line in lines)
    first = next(texts, None)
    if first is None:
        raise ValueError(f"There are no texts in {path}. Give the model's documents.")
    return chain([first], texts)


def _natural_order(name: str) -> list[Any]:
    """A key by which "2.txt" comes before "10.txt", as in a file manager."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _spooled(path: Path, scratch: ExitStack) -> Path:
    """Copy a pipe or a packed file to a plain one, which can be read more than once."""
    is_packed = path.suffix.lower() == ".gz"
    folder = scratch.enter_context(tempfile.TemporaryDirectory())
    copy = Path(folder, path.stem if is_packed else "input")
    try:
        with (
            nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as source,
            copy.open("wb") as target,
        ):
            shutil.copyfileobj(gzip.GzipFile(fileobj=source) if is_packed else source, target)
    except (EOFError, gzip.BadGzipFile) as error:
        raise ValueError(f"{path} is cut off or is not packed with gzip ({error}).") from error
    return copy


def _folder(path: Path, reading: Reading) -> Iterator[Text]:
    """Yield the files in the order that a file manager shows them."""
    files = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        names = [name for name in names if name[0] != "." and name.lower() not in _CLUTTER]
        files += [Path(folder, name) for name in names if Path(folder, name).is_file()]
    chosen = [file for file in files if file.suffix.lower() == ".txt"] or files
    if len(chosen) < len(files):
        reading.say(f"Reading the {len(chosen)} .txt files of the {len(files)} in {path}")
    listed = {file.relative_to(path).as_posix(): place for place, file in enumerate(chosen)}
    for name in sorted(listed, key=lambda name: (_natural_order(name), name)):
        if Path(name).suffix.lower() in (*_UNREADABLE, ".xlsx", ".parquet", ".gz"):
            raise ValueError(f"{path / name} is not plain text. Save each document as a .txt file.")
        yield Text(name, "".join(read_lines(path / name, reading.encoding)), listed=listed[name])


def _table(path: Path, reading: Reading) -> Iterator[Text]:
    names = (reading.column,) if reading.column and not reading.column.isdecimal() else _NAMES
    table = read_table(path, names if reading.has_header else (), encoding=reading.encoding)
    heads = table.header.cells
    rows: Iterator[Row] = table.rows
    if not reading.has_header:
        rows = chain(table.titles, [table.header], table.rows)
        heads = [str(number) for number in range(1, len(heads) + 1)]
    sample = list(islice(rows, _SAMPLE))
    column = _choose(path, heads, [row.cells for row in sample], reading)
    if (len(heads[column].split()) > 3 or len(heads[column]) > 30) and not reading.column:
        raise ValueError(
            f"Row {table.header.number} of {path} could be a header or a document: "
            f"{heads[column][:60]!r}. Pass --column {column + 1} if it is a header, and "
            "--no-header if it is a document."
        )
    for row in chain(sample, rows):
        yield Text(row.number, row.cell(column), not row.filled or row.cells == heads)


def _json(path: Path, reading: Reading) -> Iterator[Text]:
    records = _json_records(path, reading)
    sample = list(islice(records, _SAMPLE))
    objects = [record for _, record in sample if isinstance(record, dict)]
    heads = list(dict.fromkeys(chain.from_iterable(objects)))
    rows = [[record.get(head) for head in heads] for record in objects]
    key = heads[_choose(path, heads, rows, reading)] if heads else None
    for number, record in chain(sample, records):
        content = record.get(key) if isinstance(record, dict) else record
        if isinstance(content, dict):
            raise ValueError(f"Record {number} of {path} holds an object where its text should be.")
        yield Text(number, _content(content))


def _json_records(path: Path, reading: Reading) -> Iterator[tuple[int, Any]]:
    """Yield each line's record, or each item of a file that is one list."""
    lines = read_lines(path, reading.encoding)
    number = 0
    try:
        for number, line in enumerate(lines, 1):
            is_list = line.lstrip().startswith("[") and path.suffix.lower() == ".json"
            if is_list or re.match(r"\s*\[\s*(\{|$)", line):
                yield from enumerate(json.loads(line + "".join(lines)), 1)
            elif line.strip():
                yield number, json.loads(line)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(
            f"Line {number} of {path} is not whole JSON ({error}). Put one record on each line."
        ) from error


def _parquet(path: Path, reading: Reading) -> Iterator[Text]:
    parquet = require("pyarrow.parquet", "parquet")
    try:
        with parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            heads = file.schema_arrow.names
            sample = [
                [*r.values()] for b in islice(file.iter_batches(_SAMPLE), 1) for r in b.to_pylist()
            ]
            name = heads[_choose(path, heads, sample, reading)]
            batches = file.iter_batches(4096, columns=[name])
            contents = chain.from_iterable(batch.column(0).to_pylist() for batch in batches)
            for number, content in enumerate(contents, 1):
                yield Text(number, _content(content))
    except require("pyarrow", "parquet").ArrowException as error:
        raise ValueError(f"{path} cannot be read as Parquet ({error}). Save it again.") from error


def _content(value: Any) -> Any:
    """A text that is just a number may have been stored as one."""
    is_missing = value is None or value != value
    return None if is_missing else value if isinstance(value, str | list) else str(value)


def _choose(
    path: Path, heads: Sequence[str], sample: Iterable[Sequence[Any]], reading: Reading
) -> int:
    """Return the column that the user named, or the obvious one."""
    names = [heading(head) for head in heads]
    listing = ", ".join(repr(head[:40]) for head in heads[:30] if head.strip())
    if wanted := reading.column:
        found = [at for at, head in enumerate(heads) if head == wanted]
        found = found or [at for at, name in enumerate(names) if name == heading(wanted)]
        if not found and wanted.isdecimal() and 0 < int(wanted) <= len(heads):
            found = [int(wanted) - 1]
        if len(found) != 1:
            raise ValueError(
                f"{path} has {len(found) or 'no'} columns named {wanted!r}. Its columns are "
                f"{listing}. Give one's name or number to --column."
            )
        return found[0]

    rows = list(sample) or [[]]
    sizes = [
        fmean(_size(row[at]) if at < len(row) else 0 for row in rows) for at in range(len(heads))
    ]
    # Ids, dates and titles are far shorter than the documents that they go with.
    long = [at for at, size in enumerate(sizes) if 3 * size >= max(sizes)]
    found = [at for at, name in enumerate(names) if name in _PLAINEST]
    found = found or [at for at in long if names[at] in _NAMES] or long
    if len(found) != 1:
        raise ValueError(
            f"Cannot tell which column of {path} holds the texts. Its columns are {listing}. "
            "Name one with --column."
        )
    if len(heads) > 1:
        reading.say(f"Taking the texts from column {heads[found[0]][:40]!r} of {path}")
    return found[0]


def _size(cell: Any) -> int:
    """Count a cell's letters. Links and other codes, which have no spaces, count for little."""
    if isinstance(cell, list):
        return sum(map(_size, cell))
    if not isinstance(cell, str):
        return 0
    letters = sum(map(str.isalpha, cell[:5000]))
    return min(letters, 3) if cell.isascii() and " " not in cell.strip() else letters

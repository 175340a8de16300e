"""Reading text files and tables as people, Windows and spreadsheets save them."""

import csv
import re
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import chardet

from topiclabel_plugins.labels.workbooks import worksheets

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

# Those in which Excel and Notepad save.
CODE_PAGES = (
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("gb18030", "big5", "mac-roman"),
)
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *CODE_PAGES)
# LibreOffice gives a private code point to each byte that the code page leaves undefined.
_WESTERN_BYTES = {
    ord(bytes([byte]).decode("cp1252", "ignore") or chr(0xF100 + byte)): byte
    for byte in range(0x80, 0xA0)
}
_EVIDENCE_BYTES = 200_000
_CODE = re.compile(rb"[\w+/=.:-]{60,}")  # Such as a fingerprint, which is in no language.
_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 100_000
_HEADER_ROWS = 30
_MAX_CELL_CHARACTERS = 2**31 - 1
_MAX_WORKBOOK_BYTES = 2 << 30


class Row(NamedTuple):
    """A row's number as a spreadsheet shows it, and its cells as text."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """The number of cells that are not blank."""
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def width(self) -> int:
        """The number of cells up to the last that is not blank."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1].strip()), 0)

    def cell(self, column: int | None) -> str:
        """Return a cell, which is blank past the end of the row or in no column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """A table's header, the rows above it, and the rows below it, which can be read once."""

    path: Path
    titles: list[Row]
    header: Row
    rows: Iterator[Row]

    def column(self, *names: str) -> int | None:
        """Return the place of the first of these names that heads a column."""
        heads = [heading(cell) for cell in self.header.cells]
        for name in map(heading, names):
            if heads.count(name) > 1:
                raise ValueError(f"{self.path} has two columns headed {name!r}. Rename one.")
            if name in heads:
                return heads.index(name)
        return None

    def where(self, row: Row) -> str:
        """Name a row in a message."""
        return f"row {row.number} of {self.path}"


def heading(cell: str) -> str:
    """Return a column's name without its case, spacing and underscores."""
    return " ".join(cell.replace("_", " ").casefold().split())


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Yield a text file's lines one by one, with their line ends."""
    encoding = encoding or _encoding(path)
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield from (line.removeprefix("\ufeff") for line in file)
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not all {encoding} text ({error}). Save it as UTF-8."
        ) from error


def _encoding(path: Path) -> str:
    # The lines that differ between encodings may be anywhere in a large file.
    evidence = bytearray()
    with path.open("rb") as file:
        for line in file:
            if not line.isascii() or b"\0" in line:
                evidence += _CODE.sub(b" ", line)
                if len(evidence) > _EVIDENCE_BYTES:
                    break
    guess = chardet.detect(
        evidence, max_bytes=len(evidence) + 1, include_encodings=_ENCODINGS, prefer_superset=True
    )
    if guess["encoding"] is None:
        raise ValueError(f"{path} is not a text file. Save it as UTF-8 text.")
    return guess["encoding"]


def read_table(
    path: Path,
    names: Collection[str] = (),
    *,
    encoding: str | None = None,
    max_bytes: int = _MAX_WORKBOOK_BYTES,
) -> Table:
    """Open a table, finding its separator or worksheet, and its header below any title.

    ``names`` are headings that the caller hopes for; they help to tell the header from a title.
    ``max_bytes`` limits a workbook's size once it is unpacked.
    """
    names = {heading(name) for name in names}
    is_workbook = path.suffix.lower() == ".xlsx"
    with ExitStack() as files:
        best, faults = None, []
        for cells in worksheets(path, max_bytes, files) if is_workbook else _csv(path, encoding):
            files.enter_context(closing(cells))
            source = (Row(number, row) for number, row in enumerate(_mended(cells), 1))
            try:
                sample = list(_sample(source))
            except ValueError as fault:
                faults.append(fault)
                continue
            found = _find_header(sample, names, is_workbook)
            if found and (best is None or found[0] > best[0]):
                best = (*found, sample, source)
        # A stray quotation mark is no reason to take each whole row for one cell.
        if faults and (best is None or is_workbook or not (best[0].known or best[0].has_columns)):
            raise faults[0]
        if best is None:
            raise ValueError(f"{path} is empty. Give a table with a header row.")
        _, at, sample, source = best
        rest = chain(sample[at + 1 :], source)
        rows = _rows(rest if is_workbook else _no_wider(rest, sample[at], path), files.pop_all())
        next(rows)  # From here on, dropping the table closes its files.
    return Table(path, sample[:at], sample[at], rows)


def _mended(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """Undo what LibreOffice 7 does when it opens a UTF-8 file as Western text.

    The byte-order mark then shows in the first cell. Cells typed since are left as they are.
    """

    def mend(cell: str) -> str:
        try:
            return cell.translate(_WESTERN_BYTES).encode("latin-1").decode("utf-8-sig")
        except UnicodeError:
            return cell

    first = list(islice(rows, 1))
    is_garbled = any(cell.startswith("ï»¿") for row in first for cell in row)
    for row in chain(first, rows):
        yield list(map(mend, row)) if is_garbled else row


def _sample(rows: Iterator[Row]) -> Iterator[Row]:
    cells = filled = 0
    for row in rows:
        yield row
        cells += len(row.cells)
        filled += any(row.cells)
        is_enough = filled >= _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and filled > 3)
        if is_enough or row.number > _SAMPLE_CELLS:
            return


def _rows(rows: Iterable[Row], files: ExitStack) -> Iterator[Row]:
    with files:
        yield Row(0, [])
        yield from rows


def _no_wider(rows: Iterable[Row], header: Row, path: Path) -> Iterator[Row]:
    for row in rows:
        if row.width > len(header.cells):
            raise ValueError(
                f"Row {row.number} of {path} has {row.width} cells, but the header (row "
                f"{header.number}) has {len(header.cells)}. Head every column, and put double "
                "quotes round a cell that holds the separator."
            )
        yield row


class _Fit(NamedTuple):
    """How well a row heads the rows below it, the weightiest sign first."""

    known: int
    regular: bool
    has_columns: bool
    earliness: int


def _find_header(
    sample: list[Row], names: Collection[str], is_workbook: bool
) -> tuple[_Fit, int] | None:
    """Return the best header in one reading of a file: its fit and its place."""
    rows = [row for row in sample if row.filled]
    sizes = [(row.width, len(row.cells)) for row in rows]
    best, fullest = None, 0
    for place, row in enumerate(rows[:_HEADER_ROWS]):
        known = len({heading(cell) for cell in row.cells}.intersection(names))
        if row.filled > fullest or known > 1:  # Only thinner rows can be titles.
            own_width, own_length = sizes[place]
            below = sizes[place + 1 :] or [sizes[place]]
            regular = fmean(width <= own_width for width, _ in below) > 0.5
            if not is_workbook:
                # Commas in prose also make rows of several cells, but not of one length.
                regular &= fmean(width <= own_length for width, _ in below) > 0.9
                regular &= not place or fmean(length == own_length for _, length in below) > 0.8
            known = known if regular or row.filled > 1 else 0
            fit = _Fit(known, regular, own_width > 1, 0 if is_workbook else -place)
            if best is None or fit > best[0]:
                best = (fit, row.number - 1)
        fullest = max(fullest, row.filled)
    return best


def _csv(path: Path, encoding: str | None) -> list[Generator[list[str], None, None]]:
    """Return the ways to read a text file as a table, the likeliest first."""
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    dialects = [(separator, csv.QUOTE_MINIMAL) for separator in ",;\t|"]
    if path.suffix.lower() != ".csv":
        # Programs often write tab-separated files with no quoting at all.
        dialects = [dialects.pop(2), ("\t", csv.QUOTE_NONE), *dialects]
    encoding = encoding or _encoding(path)
    return [_records(path, encoding, *dialect) for dialect in dialects]


def _records(
    path: Path, encoding: str, separator: str, quoting: Any
) -> Generator[list[str], None, None]:
    number = 0
    records = csv.reader(
        read_lines(path, encoding),
        delimiter=separator,
        quoting=quoting,
        skipinitialspace=True,
        strict=True,
    )
    try:
        for cells in records:
            number += 1
            yield cells
    except csv.Error as error:
        raise ValueError(
            f"Row {number + 1} of {path} is cut off or has a stray double quote ({error}). "
            "Mend the row, or save the file again from a spreadsheet."
        ) from error

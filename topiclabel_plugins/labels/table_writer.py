"""Writing tables for people to fill in, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from topiclabel_plugins.labels.workbooks import MAX_ROWS

# A tuple is a list of items within one cell.
Cell: TypeAlias = str | int | float | tuple[str, ...] | None

SHEET_SUFFIXES = (".csv", ".xlsx")
MAX_CELL_CHARACTERS = 32_767  # Excel's own limit.

_FORMULA = re.compile(r"\s*[-=+@]")
_NUMBER_OR_DATE = re.compile(
    r"(?=.*\d)(?:[\d\s.,:/%$€£()e+-]|[ap]m|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may"
    r"|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?){1,24}"
    r"|true|false",
    re.IGNORECASE,
)
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_x[0-9A-Fa-f]{4}_")


@dataclass(frozen=True)
class Column:
    """A column's heading and, in a workbook, its look. ``width`` is in characters."""

    name: str
    width: int = 24
    to_fill: bool = False
    is_code: bool = False
    number_format: str = "@"


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run, or make a number or date of."""
    return f"'{text}" if _is_active(text) else text


def unguard(cell: str) -> str:
    """Undo ``guard``."""
    return cell[1:] if cell.startswith("'") and _is_active(cell) else cell


def printable(text: str) -> str:
    """Replace what a workbook cannot hold: control characters, and its own escapes for them."""
    return _NOT_IN_XML.sub(" ", text)


def table_bytes(
    suffix: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Cell]],
    titles: Sequence[Sequence[str]] = (),
) -> bytes:
    """Return a ``.csv`` or ``.xlsx`` file with any title rows, a header and the rows."""
    table = [*titles, [column.name for column in columns], *rows]
    if suffix.lower() == ".xlsx" and len(table) > MAX_ROWS:
        raise ValueError(
            f"A worksheet holds {MAX_ROWS:,} rows, not {len(table):,}. Write a .csv file."
        )
    return _workbook(columns, table, len(titles)) if suffix.lower() == ".xlsx" else _csv(table)


def _is_active(text: str) -> bool:
    bare = text.lstrip("'")
    return bool(_FORMULA.match(bare) or _NUMBER_OR_DATE.fullmatch(bare))


def _value(cell: Cell, joiner: str) -> str | int | float | None:
    cell = joiner.join(cell) if isinstance(cell, tuple) else cell
    return printable(cell)[: MAX_CELL_CHARACTERS - 1] if isinstance(cell, str) else cell


def _lines(value: object, column: Column) -> int:
    if column.is_code:
        return 1
    return sum(1 + len(line) // column.width for line in str(value).split("\n"))


def _csv(table: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    for row in table:
        values = (_value(cell, " | ") for cell in row)
        writer.writerow(guard(value) if isinstance(value, str) else value for value in values)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel assumes a code page.


def _workbook(columns: Sequence[Column], table: Sequence[Sequence[Cell]], header: int) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Topics")
    book.add_named_style(NamedStyle("title", Font("Calibri", 11, b=True), number_format="@"))
    for place, column in enumerate(columns):
        sheet.column_dimensions[get_column_letter(place + 1)].width = column.width
        style = NamedStyle(
            f"column {place}",
            Font("Calibri", 11, color="999999" if column.is_code else None),
            PatternFill("solid", fgColor="FFF8DC") if column.to_fill else PatternFill(),
            Border(bottom=Side("thin", "DDDDDD")),
            Alignment("fill" if column.is_code else "left", "top", wrap_text=not column.is_code),
            column.number_format,
        )
        book.add_named_style(style)
    sheet.freeze_panes = f"B{header + 2}"
    sheet.auto_filter.ref = f"A{header + 1}:{get_column_letter(len(columns))}{len(table)}"
    # On paper, the codes are of no use.
    last = get_column_letter(sum(not column.is_code for column in columns))
    sheet.print_area = f"A1:{last}{len(table)}"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True

    for number, row in enumerate(table):
        cells = [WriteOnlyCell(sheet, _value(cell, "\n") if cell != "" else None) for cell in row]
        for place, cell in enumerate(cells):
            cell.style = "title" if number <= header else f"column {place}"
            if isinstance(cell.value, str):
                cell.data_type = "s"  # openpyxl takes a leading "=" for a formula.
        if number > header:  # LibreOffice does not fit the rows to their text by itself.
            lines = max(_lines(c.value, column) for c, column in zip(cells, columns, strict=False))
            sheet.row_dimensions[number + 1].height = min(15 * lines + 3, 400)
        sheet.append(cells)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()

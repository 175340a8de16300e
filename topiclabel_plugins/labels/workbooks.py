"""Reading the cells of an Excel workbook as text."""

import re
import warnings
import zipfile
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

MAX_ROWS = 1 << 20  # Excel's own limit.
_MAX_CELLS = 100_000_000


def worksheets(
    path: Path, max_bytes: int, files: ExitStack
) -> list[Generator[list[str], None, None]]:
    """Return the rows of each worksheet. ``files`` closes the workbook."""
    from openpyxl import load_workbook

    file = files.enter_context(path.open("rb"))

    @cache
    def book(results: bool) -> Any:
        with warnings.catch_warnings():
            # It warns of styles and extensions that would be lost, had we meant to save the book.
            warnings.filterwarnings("ignore", module="openpyxl")
            opened = load_workbook(file, read_only=True, data_only=results, keep_links=False)
        for sheet in opened.worksheets:
            sheet.reset_dimensions()  # Some programs state them wrongly.
        return opened

    with _named_faults(path):
        size = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
    if size > max_bytes:
        raise ValueError(
            f"{path} unpacks to {size >> 20} MB, and the limit is {max_bytes >> 20} MB. "
            "Save the table that you need as a CSV file."
        )
    with _named_faults(path):
        return [_rows(path, book, place) for place in range(len(book(False).worksheets))]


def holds_more_than_a_table(path: Path) -> bool:
    """Say whether a workbook has comments, charts or a second worksheet."""
    with zipfile.ZipFile(path) as archive:
        parts = archive.namelist()
    sheets = sum(bool(re.fullmatch(r"xl/worksheets/[^/]+\.xml", part)) for part in parts)
    return sheets > 1 or any(re.match(r"xl/(comments|charts/|media/)", part) for part in parts)


def _rows(path: Path, book: Callable[[bool], Any], place: int) -> Generator[list[str], None, None]:
    results = None  # A second pass through the sheet, begun only if it has a formula.
    done = cells = 0
    with _named_faults(path):
        for number, row in enumerate(book(False).worksheets[place].iter_rows(), 1):
            cells += len(row)
            if number > MAX_ROWS or cells > _MAX_CELLS:
                raise ValueError(f"it has over {MAX_ROWS:,} rows or {_MAX_CELLS:,} cells")
            if any(cell.data_type == "f" for cell in row):
                results = results or book(True).worksheets[place].iter_rows()
                computed = next(islice(results, number - done - 1, None))
                done = number
                row = list(map(_shown, row, computed))
            yield [_text(cell.value) for cell in row]


def _shown(typed: Any, result: Any) -> Any:
    """Take a formula's result. One that has none, such as "=> prices", was meant as text."""
    has_result = result.data_type != "e" and (result.value is not None or result.data_type == "str")
    return result if has_result else typed


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # Excel's escape for a carriage return, which openpyxl leaves in.
    return "" if value is None else str(value).replace("_x000D_", "\r")


@contextmanager
def _named_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl lets through whatever a damaged part happens to raise.
        raise ValueError(
            f"{path} cannot be read as an Excel workbook ({error}). It may be cut off, locked with "
            "a password or in another format. Open it in a spreadsheet and save it as .xlsx."
        ) from error

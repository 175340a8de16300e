"""Reading topics' word weights from MALLET's files, or from a table."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import TopicId
from topiclabel_adapters.topics import Topics
from topiclabel_plugins.labels.files import load_labels
from topiclabel_plugins.labels.sheet_reader import LABEL, TOPIC, YOUR_LABEL
from topiclabel_plugins.labels.table_reader import (
    TABLE_SUFFIXES,
    Row,
    Table,
    heading,
    read_lines,
    read_table,
)
from topiclabel_plugins.labels.topic_labels import TopicLabels

_WORD = ("word", "term", "token", "feature", "vocab", "words", "terms")
_WEIGHT = ("beta", "phi", "weight", "probability", "prob", "value", "count", "logbeta")
_NUMBER = re.compile(r"\s*[-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?\s*", re.IGNORECASE)
_NUMBERED = re.compile(r"\s*(?:topic|[tvx])?[ _.#]?(-?\d{1,9})(?:\.0)?\s*", re.IGNORECASE)
_THOUSANDS = re.compile(r"\s*-?[1-9]\d{0,2},\d{3}\s*")
_MALLET_WEIGHT = re.compile(r"(\d+)\t([^\t]*)\t([\d.Ee+-]+)\s*")
_MALLET_COUNTS = re.compile(r"\d+ (\S+)((?: \d+:\d+)*)\s*")
_NEITHER = (
    "is neither a saved model nor a table of word weights. Give the model first and the texts "
    "second. A table has a row for each topic and a column for each word, or the reverse, or the "
    "columns topic, word and weight."
)


def read_weights(path: Path) -> Topics | TopicLabels:
    """Read φ from a file. A sheet of labels is read as such."""
    if path.suffix.lower() != ".xlsx":
        try:
            first = next((line for line in read_lines(path) if line.strip()), "")
        except ValueError as error:
            raise ValueError(f"{path} {_NEITHER}") from error
        # A header of topics' numbers, such as "0 1 2", is no word with its weight.
        if (line := _MALLET_WEIGHT.fullmatch(first)) and line[2] != "1":
            return _long(path, _mallet(path, _MALLET_WEIGHT))
        if (line := _MALLET_COUNTS.fullmatch(first)) and line[2]:
            return _long(path, _mallet(path, _MALLET_COUNTS))

    try:
        table = read_table(path)
        rows: Iterator[Row] = (row for row in table.rows if row.filled)
        first_row = next(rows, Row(0, []))
    except ValueError as error:
        if path.suffix.lower() in TABLE_SUFFIXES:
            raise
        raise ValueError(f"{path} {_NEITHER}") from error
    heads = [heading(cell) for cell in table.header.cells]

    def column(names: Iterable[str], numeric: bool | None = None) -> int | None:
        # In a wide table, "label" or "word" may be just another word, over a column of numbers.
        places = (heads.index(name) for name in names if name in heads)
        return next(
            (at for at in places if numeric in (None, _is_number(first_row.cell(at)))), None
        )

    topic, numbers = column(TOPIC), _Numbers(table)
    word, weight = column(_WORD, False if len(heads) > 4 else None), column(_WEIGHT)
    rows = chain([first_row], rows)
    if [_is_number(cell) for cell in table.header.cells] == [True, False, True]:
        topic, word, weight, rows = 0, 1, 2, chain([table.header], rows)  # It has no header.
    if not first_row.filled:
        raise ValueError(f"{path} {_NEITHER}")
    if topic is not None and word is not None and weight is not None:
        topics = _long(path, ((r.cell(topic), r.cell(word), numbers.one(r, weight)) for r in rows))
    elif topic is not None and column((*LABEL, *YOUR_LABEL), False) is not None:
        return load_labels(path)
    elif sum(map(_is_number, first_row.cells)) < max(1, first_row.filled - 1):
        raise ValueError(f"{path} {_NEITHER}")
    else:
        topics = _wide(table, rows, numbers)
    numbers.check()
    return topics


class _Numbers:
    """Reads cells as numbers, with a decimal point or a decimal comma."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.has_decimal_comma = False
        self.doubt = ""

    def one(self, row: Row, column: int) -> float:
        cell = row.cell(column)
        if _THOUSANDS.fullmatch(cell):
            self.doubt = self.doubt or f"{cell!r} in {self.table.where(row)}"
        elif "," in cell:
            self.has_decimal_comma = True
        try:
            return float(cell.replace(",", ".").replace("−", "-").strip() or 0)
        except ValueError:
            raise ValueError(
                f"{cell[:40]!r} in {self.table.where(row)} is not a weight. Write a plain number."
            ) from None

    def many(self, row: Row, columns: list[int]) -> np.ndarray:
        # A workbook leaves out the empty cells that end a row.
        if len(row.cells) <= max(columns, default=0) and self.table.path.suffix.lower() != ".xlsx":
            raise ValueError(f"The table stops short in {self.table.where(row)}. Save it again.")
        try:
            return np.array([row.cells[column] for column in columns], dtype=float)
        except (ValueError, IndexError):
            return np.array([self.one(row, column) for column in columns])

    def check(self) -> None:
        if self.doubt and not self.has_decimal_comma:
            raise ValueError(
                f"{self.doubt} may have a decimal comma or a thousands separator. Save the table "
                "with decimal points and no separators."
            )


def _mallet(path: Path, form: re.Pattern[str]) -> Iterator[tuple[str, str, float]]:
    for number, line in enumerate(read_lines(path), 1):
        parts = form.fullmatch(line)
        if parts and form is _MALLET_COUNTS:
            for pair in parts[2].split():
                topic, count = pair.split(":")
                yield topic, parts[1], float(count)
        elif parts and _is_number(parts[3]):
            yield parts[1], parts[2], float(parts[3])
        elif line.strip():
            raise ValueError(f"Line {number} of {path} is not as MALLET writes it. Save it again.")


def _long(path: Path, cells: Iterable[tuple[str, str, float]]) -> Topics:
    """Gather a weight for each topic and word."""
    topics: dict[str, int] = {}
    words: dict[str, int] = {}
    rows, columns, weights = array("i"), array("i"), array("d")
    for topic, word, weight in cells:
        if not topic.strip():
            raise ValueError(f"{path} gives the word {word[:40]!r} no topic. Give every row one.")
        rows.append(topics.setdefault(topic.strip(), len(topics)))
        columns.append(words.setdefault(word.strip(), len(words)))
        weights.append(weight)
    phi = sparse.csr_array((_unlogged(np.asarray(weights)), (rows, columns)))
    if phi.nnz < len(weights):
        raise ValueError(
            f"{path} gives a topic's word more than one weight. Keep one row for each."
        )
    return _topics(phi.toarray() if 2 * phi.nnz > np.prod(phi.shape) else phi, words, list(topics))


def _wide(table: Table, rows: Iterable[Row], numbers: _Numbers) -> Topics:
    """Read a row for each topic and a column for each word, or the reverse."""
    heads = table.header.cells[: table.header.width]
    above = table.titles[-1].cells if table.titles else []
    if len(above) == len(heads) - 1 and all(map(_is_number, heads[1:])):
        # R's write.table puts no heading over its row names, so its header looks like a title.
        heads, rows = ["", *above], chain([table.header], rows)
    rows = iter(rows)
    first = next(rows)
    # The names are in the first column, unless another is headed as words and holds them.
    worded = [at for at, head in enumerate(heads) if heading(head) in _WORD]
    at = next((at for at in worded if not _is_number(first.cell(at))), 0)
    start = 1 if at and not heads[0].strip() else 0  # Row numbers beside the words.
    columns = [column for column in range(start, len(heads)) if column != at]
    named, weights = [], []
    for row in chain([first], rows):
        named.append(Row(row.number, [row.cell(at)]))
        weights.append(numbers.many(row, columns))
    names, corner = [row.cell(0) for row in named], heading(heads[at])
    phi = np.array(weights)
    are_ids = corner in TOPIC and _are_numbered(names) and len({*names}) == len(names)
    if are_ids or not corner or not all(map(_is_number, names)):
        heads = [heads[column] for column in columns]
    else:
        phi, names = np.column_stack([[numbers.one(row, 0) for row in named], phi]), []
        for column, head in enumerate(heads):
            # Otherwise "topic" is one more word.
            if heading(head) in TOPIC and _count_up(phi[:, column]):
                names = [f"{number:.0f}" for number in phi[:, column]]
                phi, heads = np.delete(phi, column, axis=1), heads[:column] + heads[column + 1 :]
                break

    names_are_words = names and not _are_numbered(names)
    if names_are_words and (_are_numbered(heads) or corner in _WORD or len(names) > len(heads)):
        phi, heads, names = phi.T, names, heads
    if _are_numbered(heads) or all(map(_is_number, heads)):
        raise ValueError(
            f"{table.path} has weights but no words. Put the vocabulary in its header or in its "
            "first column. With stm in R: colnames(phi) <- fit$vocab"
        )
    return _topics(_unlogged(phi), [word.strip() for word in heads], names)


def _topics(phi: np.ndarray | sparse.csr_array, words: Iterable[str], names: list[str]) -> Topics:
    """Keep the file's own topic numbers, in order: "V3" and "Topic 3" are 3."""
    if not names:
        return Topics(phi, list(words))
    if not _are_numbered(names):
        return Topics(phi, list(words), topic_ids=[name.strip() for name in names])
    numbers = [int(_NUMBERED.sub(r"\1", name)) for name in names]
    ids: list[TopicId] = [*sorted(numbers)]
    return Topics(phi[np.argsort(numbers)], list(words), topic_ids=ids)


def _unlogged(weights: np.ndarray) -> np.ndarray:
    """Weights are never negative, so a table with nothing positive holds logarithms."""
    return np.exp(weights) if weights.max(initial=0) <= 0 and weights.any() else weights


def _count_up(numbers: np.ndarray) -> bool:
    steps = np.sort(numbers) - np.arange(len(numbers))
    return len(numbers) > 1 and steps[0] in (0, 1) and bool(np.all(steps == steps[0]))


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None or cell.strip().lower() == "-inf"


def _are_numbered(names: list[str]) -> bool:
    return all(map(_NUMBERED.fullmatch, names))

"""Reading a review sheet back, or any table of topics and labels."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from topiclabel_adapters.base import TopicId
from topiclabel_adapters.notices import warn
from topiclabel_plugins.labels.records import Entry, Provenance
from topiclabel_plugins.labels.row_codes import Saved, unpack
from topiclabel_plugins.labels.sheets import CODE, COLUMNS, Additions, status_cell, top_words_cell
from topiclabel_plugins.labels.table_reader import CODE_PAGES, Row, Table, heading, read_table
from topiclabel_plugins.labels.table_writer import printable, unguard
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.labels.workbooks import MAX_ROWS

TOPIC = ("topic", "topic id", "topic number", "topic no", "topic #", "id")
LABEL = ("label", "topic label", "custom name", "customname", "topic name", "name")
YOUR_LABEL = ("your label", "my label", "new label")
HEADINGS = (*TOPIC, *LABEL, *YOUR_LABEL, "fingerprint")


def parse_id(cell: str) -> TopicId:
    """Return the id that a person or a program means by a cell."""
    text = unguard(cell.strip())
    digits = unicodedata.normalize("NFKC", text).replace("−", "-")
    whole = re.fullmatch(r"'?([-+]?(?:0|[1-9]\d{0,17}))(?:[.,]0+)?", digits)
    return int(whole[1]) if whole else text


def read_sheet(path: Path, max_bytes: int) -> tuple[TopicLabels, Additions]:
    """Read a review sheet, or any table of topics and labels."""
    return _Reader(read_table(path, HEADINGS, max_bytes=max_bytes)).read()


class _Reader:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.heads = {heading(cell): at for at, cell in enumerate(table.header.cells)}
        self.topic = table.column(*TOPIC)
        self.label = table.column(*LABEL)
        self.yours = table.column(*YOUR_LABEL)
        self.code = table.column(CODE.name)
        if self.topic is None or (self.label is None and self.yours is None):
            found = ", ".join(repr(cell[:30]) for cell in table.header.cells[:12] if cell.strip())
            raise ValueError(
                f"{table.path} is not a sheet of labels: it needs a column headed 'topic' and one "
                f"headed 'label', and row {table.header.number} has {found}."
            )

    def read(self) -> tuple[TopicLabels, Additions]:
        rows = list(self._rows())
        is_coded = any(row.cell(self.code).strip() for row in rows)
        added = list(self._added_columns(rows, is_coded))
        additions = Additions(
            [[unguard(cell) for cell in row.cells[: row.width]] for row in self.table.titles],
            [unguard(self.table.header.cell(column)) for column in added],
        )
        if rows and not is_coded and self.yours is not None and "top words" in self.heads:
            warn(
                f"{self.table.path} has lost its 'fingerprint' column, so every label in it counts "
                "as a person's and goes by its topic's number. Copy the column back to mend this."
            )

        entries: dict[TopicId, Entry] = {}
        seen: dict[TopicId, int] = {}
        unplaced, provenance = [], Provenance()
        for row in rows:
            saved = self._saved(row) if row.cell(self.code).strip() else None
            entry = self._edited(row, saved) if saved else self._typed(row, is_coded)
            if entry is None:
                if row.filled > 1 or not isinstance(parse_id(row.cell(self.topic)), int):
                    additions.remarks.append(row.number)
                continue
            provenance = saved.provenance if saved else provenance
            if saved and self._is_written_over(row, saved):
                additions.remarks.append(row.number)
            if any(row.cell(column).strip() for column in added):
                notes = [unguard(row.cell(column)) for column in added]
                additions.notes[entry.id, entry.fingerprint] = notes
            entry = replace(entry, source=self.table.where(row))
            if saved and not saved.placed:
                unplaced.append(entry)
            elif seen.setdefault(entry.id, row.number) != row.number:
                raise self._fault(
                    row, f"Topic {entry.id!r} is also in row {seen[entry.id]}. Delete one of them."
                )
            else:
                entries[entry.id] = entry
        return TopicLabels(entries.values(), provenance, unplaced=unplaced), additions

    def _rows(self) -> Iterator[Row]:
        for row in self.table.rows:
            if row.number > MAX_ROWS:
                raise self._fault(row, f"A sheet may have {MAX_ROWS:,} rows. Is it the right file?")
            if row.filled and row.cells != self.table.header.cells:
                yield row

    def _added_columns(self, rows: list[Row], is_coded: bool) -> Iterator[int]:
        ours = {column.name for column in COLUMNS}
        header = self.table.header
        used = {at for row in (header, *rows) for at, cell in enumerate(row.cells) if cell.strip()}
        for column in sorted(used - {self.topic, self.label, self.yours, self.code}):
            if not is_coded or heading(header.cell(column)) not in ours:
                yield column

    def _is_written_over(self, row: Row, saved: Saved) -> bool:
        """Say whether a person has typed in a column that a new sheet would fill afresh."""
        written = {
            "alternatives": " ".join(saved.entry.alternatives),
            "top words": top_words_cell(saved.entry),
            "status": status_cell(saved.entry, saved.placed) or "",
        }
        for name, text in written.items():
            # A spreadsheet may change separators, and a code page may lose letters.
            noise = r"\W" if text.isascii() else r"[^A-Za-z0-9]"
            cell, text = row.cell(self.heads.get(name)), printable(text)
            if cell.strip() and re.sub(noise, "", _plain(cell)) != re.sub(noise, "", _plain(text)):
                return True
        return False

    def _saved(self, row: Row) -> Saved:
        try:
            saved = unpack(row.cell(self.code))
        except ValueError as error:
            raise self._fault(row, str(error)) from error
        cell = row.cell(self.topic).strip()
        if not saved.placed and cell:
            raise self._fault(
                row, f"This label fits no topic. To use it, type it in topic {cell}'s own row."
            )
        written = str(saved.entry.id)
        if cell and parse_id(cell) != parse_id(written) and not self._same(row, cell, written):
            raise self._fault(
                row,
                f"Unknown topic {cell[:40]}: the row was saved for topic {written}. Put that id "
                "back. If only some of the columns were sorted, undo the sort.",
            )
        return saved

    def _edited(self, row: Row, saved: Saved) -> Entry:
        label, yours = row.cell(self.label).strip(), row.cell(self.yours).strip()
        if self._same(row, label, saved.entry.text):
            label = ""
        if label and yours and not self._same(row, label, unguard(yours)):
            warn(
                f"Both label columns were edited in {self.table.where(row)}. "
                f"{yours!r} is used, and {label!r} is not."
            )
        return saved.entry.renamed(_typed_text(yours or label)) if yours or label else saved.entry

    def _typed(self, row: Row, is_coded: bool) -> Entry | None:
        text = _typed_text(row.cell(self.yours).strip() or row.cell(self.label).strip())
        topic = parse_id(row.cell(self.topic))
        if not text:
            return None
        if topic == "":
            raise self._fault(row, f"The label {text[:40]!r} has no topic. Give its topic's id.")
        if is_coded:
            raise self._fault(
                row,
                f"Unknown topic {topic!r}: the row has no fingerprint, so it was not saved with "
                "the others. Delete the row, or copy the topic's whole row from a fresh sheet.",
            )
        return Entry(topic, text, by_person=True)

    def _same(self, row: Row, cell: str, written: str) -> bool:
        """Say whether a cell is what was written, after a spreadsheet has had it."""
        cells, written = {_plain(cell), _plain(unguard(cell))}, _plain(written)
        if written in cells or written.isascii():
            return written in cells
        # A code page has no room for some letters, and each of those is saved as "?".
        units = "".join(letter * (1 + (letter > "\uffff")) for letter in written)  # Or as "??".
        for form, found in product((written, units), cells):
            pairs = zip(form, found, strict=False)
            if len(form) == len(found) and all(a == b or (b == "?" and a > "~") for a, b in pairs):
                return True
        for saved_as, read_as in product(("utf-8", *CODE_PAGES), CODE_PAGES):
            if _plain(written.encode(saved_as, "replace").decode(read_as, "replace")) in cells:
                raise self._fault(
                    row,
                    f"{written!r} reads as {cell!r}, so the file's encoding is in doubt. Open it "
                    "so that its letters are right, and save it as .xlsx or as CSV UTF-8.",
                )
        return False

    def _fault(self, row: Row, message: str) -> ValueError:
        return ValueError(f"Cannot read {self.table.where(row)}. {message}")


def _typed_text(cell: str) -> str:
    return unguard(cell).replace("\xa0", " ")  # Pasted text often has no-break spaces.


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", printable(text)).split())

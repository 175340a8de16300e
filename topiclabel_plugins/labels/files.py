"""Saving and loading label files, without losing a person's work."""

import json
import os
from pathlib import Path

from topiclabel_plugins.labels.atomic import write_atomically
from topiclabel_plugins.labels.json_record import FORMAT, from_record, parse, to_bytes, to_record
from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.labels.sheet_reader import read_sheet
from topiclabel_plugins.labels.sheets import Additions, sheet_bytes
from topiclabel_plugins.labels.table_reader import TABLE_SUFFIXES, read_lines
from topiclabel_plugins.labels.table_writer import SHEET_SUFFIXES
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.labels.tree import TopicTree
from topiclabel_plugins.labels.workbooks import holds_more_than_a_table

MAX_FILE_BYTES = 256 << 20


def load_labels(path: str | os.PathLike[str]) -> TopicLabels:
    """Read labels from a file.

    Parameters
    ----------
    path : str or path
        A ``.json`` file from ``labels.save`` or the report; a review sheet (``.csv``, ``.tsv`` or
        ``.xlsx``); or any such table with the columns ``topic`` and ``label``.

    Returns
    -------
    TopicLabels
        Labels that were edited or typed in the file are a person's. Pass the result to
        ``label_topics(..., keep=)`` or ``write_labels``.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "mine.csv")
    ...     _ = path.write_text("Topic;Label\\n3;Space flight\\n")
    ...     load_labels(path).to_dict()
    {3: 'Space flight'}
    """
    return _read(Path(path).expanduser())[0]


def save_labels(labels: TopicLabels, path: str | os.PathLike[str], *, overwrite: bool) -> None:
    """Do the work of ``TopicLabels.save``."""
    path = Path(path).expanduser()
    suffix = path.suffix.lower()
    if suffix not in (".json", *SHEET_SUFFIXES):
        raise ValueError(
            f"Cannot tell from its name how to save {path}. End it in .json for the whole record, "
            "or in .xlsx or .csv for a review sheet. For a page, use report(labels, path)."
        )
    additions = Additions()
    if not overwrite and path.is_file() and path.stat().st_size:
        additions = _spare(path, labels)
    if suffix == ".json":
        data = to_bytes(to_record(labels), indent=1) + b"\n"
    else:
        data = sheet_bytes(labels, suffix, additions)
    _check_size(path, len(data))
    write_atomically(path, data)


def _read(path: Path) -> tuple[TopicLabels, Additions]:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}. Check its name and folder.")
    if suffix not in (".json", *TABLE_SUFFIXES):
        raise ValueError(f"{path} is not a label file. Give a .json, .xlsx, .csv or .tsv file.")
    _check_size(path, path.stat().st_size)
    if suffix != ".json":
        return read_sheet(path, MAX_FILE_BYTES)
    text = "".join(read_lines(path))
    try:
        # Parsing takes many times a file's size, which a large foreign file is not worth.
        is_foreign = len(text) > 1 << 20 and FORMAT not in text
        return from_record(None if is_foreign else parse(text)), Additions()
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(
            f"Cannot read {path}. It is cut off or is not JSON ({error}). Copy or save it again."
        ) from error
    except ValueError as error:
        raise ValueError(f"Cannot read {path}. {error}") from error


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ValueError(
            f"{path} takes {size >> 20} MB, and a label file may take {MAX_FILE_BYTES >> 20} MB. "
            "Check that it is the right file, or label fewer topics at a time with only=."
        )


def _spare(path: Path, labels: TopicLabels) -> Additions:
    """Return what must be carried over from the file, or refuse to replace it."""

    def refusal(reason: str, cure: str = "Save") -> FileExistsError:
        return FileExistsError(
            f"{path} was not replaced: {reason} {cure} under another name, or pass overwrite=True."
        )

    try:
        earlier, additions = _read(path)
    except ValueError as error:
        raise refusal(f"it may hold a person's work that cannot be read. {error}") from error
    if lost := _lacking(earlier, labels):
        named = ", ".join(f"{entry.text!r} (topic {entry.id!r})" for entry in lost[:3])
        more = f" and {len(lost) - 3} more" if len(lost) > 3 else ""
        raise refusal(
            f"it holds a person's labels that these lack: {named}{more}.",
            f"Label with keep=load_labels({str(path)!r}) to carry them over, save",
        )
    homeless = additions.notes.keys() - {additions.of(entry) for entry in _everything(labels)}
    if homeless:
        topic = next(topic for topic, sketch in additions.notes if (topic, sketch) in homeless)
        raise refusal(f"it has notes on topic {topic!r}, which has changed or is not among these.")
    if additions.remarks:
        raise refusal(f"row {additions.remarks[0]} holds a remark that would be lost.")
    if path.suffix.lower() == ".xlsx" and holds_more_than_a_table(path):
        raise refusal("it has comments, charts or other worksheets that would be lost.")
    return additions


def _lacking(earlier: TopicLabels, labels: TopicLabels) -> list[Entry]:
    """Return the person's labels in ``earlier`` that ``labels`` have lost or moved."""
    kept = {entry.text for entry in _everything(labels) if entry.by_person}
    homeless = {entry.text for entry in labels.unplaced}
    unchanged = {(e.id, e.fingerprint): e for e in labels.entries if e.fingerprint.words}
    lost = []
    for entry in _everything(earlier):
        # On a topic that has not changed, the label must stay. Otherwise it may be anywhere.
        now = unchanged.get((entry.id, entry.fingerprint))
        moved = now is not None and (now.text != entry.text or not now.by_person)
        if entry.by_person and entry.text not in homeless and (moved or entry.text not in kept):
            lost.append(entry)
    return lost


def _everything(labels: TopicLabels) -> list[Entry]:
    leaves = _everything(labels.leaves) if isinstance(labels, TopicTree) else []
    return [*labels.entries, *labels.unplaced, *leaves]

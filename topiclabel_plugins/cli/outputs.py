"""The files that the command writes."""

import re
import tempfile
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

import topiclabel_plugins
from topiclabel_plugins.cli.models import Loaded
from topiclabel_plugins.display.tables import text_table
from topiclabel_plugins.labels.atomic import write_atomically
from topiclabel_plugins.labels.sheets import id_cell
from topiclabel_plugins.labels.table_writer import SHEET_SUFFIXES, Column, table_bytes
from topiclabel_plugins.labels.topic_labels import TopicLabels

_LABEL_FILES = (".json", *SHEET_SUFFIXES)
_PAGES = (".html", ".htm")
_TABLES = {".md": TopicLabels.to_markdown, ".tex": TopicLabels.to_latex, ".txt": text_table}


def check(options: Namespace) -> None:
    """Refuse, before the long work, a file that cannot or must not be written."""
    for path in options.out:
        _check_suffix(path, (*_LABEL_FILES, *_PAGES, *_TABLES))
    if options.documents:
        _check_suffix(options.documents, SHEET_SUFFIXES)
    targets = [path for path in (*options.out, options.documents, options.save_model) if path]
    inputs = [options.texts, options.context, options.candidates]
    for path in targets:
        if not path.resolve().parent.is_dir():
            raise FileNotFoundError(f"There is no folder {path.parent} for {path}. Create it.")
        if sum(path.resolve() == other.resolve() for other in targets) > 1:
            raise ValueError(f"{path} is named for two outputs. Give each a name of its own.")
        for source in filter(
            None, inputs if path is options.save_model else [*inputs, options.model]
        ):
            if path.resolve().is_relative_to(source.resolve()):
                raise ValueError(
                    f"Writing {path} would change the input {source}. Write elsewhere."
                )
    for path in filter(None, (options.documents, options.save_model)):
        if path.exists() and not options.overwrite:
            raise FileExistsError(f"{path} exists. Choose another name, or pass --overwrite.")


def show(labels: TopicLabels) -> None:
    """Print the table of labels."""
    print(text_table(labels))


def documents_bytes(labels: TopicLabels, places: Sequence[int | str], path: Path) -> bytes:
    """Return a table of each text's place in its file, topic, label and weight."""
    frame = labels.documents()
    rows = (
        [place, id_cell(topic), label if isinstance(label, str) else None, round(weight, 4)]
        if weight > 0
        else [place]
        for place, topic, label, weight in zip(
            places or range(1, len(frame) + 1),
            *(frame[name].tolist() for name in ("topic", "label", "weight")),
            strict=True,
        )
    )
    names = ("file" if places and isinstance(places[0], str) else "row", "topic", "label", "weight")
    return table_bytes(path.suffix, [Column(name, number_format="General") for name in names], rows)


def write_all(
    labels: TopicLabels, documents: bytes | None, loaded: Loaded, options: Namespace
) -> Iterator[Path]:
    """Write each output and yield its path. Label files come first, as they may be refused."""
    for path in sorted(options.out, key=lambda path: path.suffix.lower() not in _LABEL_FILES):
        suffix = path.suffix.lower()
        if suffix in _LABEL_FILES:
            labels.save(path, overwrite=options.overwrite)
        elif suffix in _PAGES:
            topiclabel_plugins.report(labels, path)
        else:
            table = _TABLES[suffix](labels).rstrip("\n") + "\n"
            _write_table(path, table.encode(errors="replace"), options.overwrite)
        yield path
    if documents:
        write_atomically(options.documents, documents)
        yield options.documents
    if options.save_model and loaded.save:
        target = options.save_model.resolve()
        # A host may write several files. None goes into place until all are whole.
        with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as folder:
            loaded.save(str(Path(folder, target.name)))
            for draft in [path for path in Path(folder).rglob("*") if path.is_file()]:
                final = target.parent / draft.relative_to(folder)
                final.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(final)
        yield options.save_model


def _write_table(path: Path, table: bytes, overwrite: bool) -> None:
    if path.is_file() and not overwrite:
        with path.open("rb") as file:
            openings = [re.findall(rb"\w+", text[:200])[:2] for text in (file.read(200), table)]
        if openings[0] and openings[0] != openings[1]:
            raise FileExistsError(
                f"{path} is not a table of labels. Choose another name, or pass --overwrite."
            )
    write_atomically(path, table)


def _check_suffix(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise ValueError(
            f"Cannot tell from its name how to write {path}. End it in {', '.join(suffixes)}."
        )

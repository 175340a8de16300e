"""Labels built from records, with every field filled, and tools to edit a sheet as people do."""

import csv

import openpyxl

from topiclabel_plugins import TopicLabels
from topiclabel_plugins.labels.changes import Changes
from topiclabel_plugins.labels.records import (
    Choice,
    Entry,
    Evidence,
    Fingerprint,
    Provenance,
    Quote,
)


def entry(topic, text, words="", others=("Other",), **fields):
    words = words.split() or [f"word{topic}", f"term{topic}"]
    weights = [1 / 2**place for place in range(len(words))]
    quote = Quote(7, f"Much was said of {text} on Monday.", 17, 17 + len(text))
    whole = {
        "ranked": tuple(Choice(name, -1.5 - place) for place, name in enumerate([text, *others])),
        "evidence": Evidence(0.5, (quote,), others[0] if others else None),
        "share": 0.25,
        "top_words": tuple(zip(words, weights, strict=True)),
        "fingerprint": Fingerprint(tuple(words), tuple(weights), digest=len("".join(words))),
    }
    return Entry(topic, text, **{**whole, **fields})


def sample():
    return TopicLabels(
        [
            entry(-1, "Outliers", "said year", others=()),
            entry(0, "Budget deficit", "budget deficit tax", ("Tax cuts", "Spending")),
            entry(1, "Café culture", "café espresso terrace", ("Coffee",)).renamed("Cafés"),
            entry(2, "Last year", "year time", evidence=Evidence(0.125, reason="No theme.")),
        ],
        Provenance("key-phrases", {"alternatives": 3}, "0.1.0", "bertopic", "en", 300),
        unplaced=[entry(9, "Shuttle", "orbit launch").renamed("Space flight")],
        changes=Changes(((0, 0), (1, 1), (3, 1)), appeared=(2,), vanished=(9,)),
    )


def rows_of(path):
    if path.suffix == ".xlsx":
        sheet = openpyxl.load_workbook(path).active
        return [["" if v is None else v for v in row] for row in sheet.iter_rows(values_only=True)]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def write_rows(path, rows, encoding="utf-8", **dialect):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", encoding=encoding, errors="replace", newline="") as file:
            csv.writer(file, **dialect).writerows(rows)
    return path


def edit(path, topic, column, text):
    rows = rows_of(path)
    (row,) = [row for row in rows[1:] if str(row[0]) == str(topic)]
    row[rows[0].index(column)] = text
    return write_rows(path, rows)


def persons(labels):
    return {entry.id: entry.text for entry in labels.entries if entry.by_person}

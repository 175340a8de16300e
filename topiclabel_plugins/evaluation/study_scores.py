"""Scoring a blind study from its key and the judges' sheets."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Literal, TypeAlias

import msgspec

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.evaluation.agreement import (
    krippendorff_alpha,
    require_once,
)
from topiclabel_plugins.labels.files import MAX_FILE_BYTES
from topiclabel_plugins.labels.json_record import id_from_json
from topiclabel_plugins.labels.table_reader import read_lines, read_table

FileName: TypeAlias = str | os.PathLike[str]
Kind: TypeAlias = Literal["rank", "rating"]

INSTRUCTIONS = {
    "rank": "Within each topic, rank the rows: 1 is the best. Give rows that you cannot tell apart "
    "the same rank.",
    "rating": "Rate each label: 3 very good; 2 reasonable, but misses part of the topic; "
    "1 related, but no good label; 0 unrelated.",
}


class Item(msgspec.Struct):
    """One row of a study. Methods that give the same label share a row."""

    topic: Any
    methods: Annotated[list[str], msgspec.Meta(min_length=1)]


class Key(msgspec.Struct):
    """What the judges must not see: the methods behind each row."""

    format: Literal["topiclabel-plugins study"]
    format_version: Literal[1]
    kind: Kind
    items: dict[str, Item]


@dataclass(frozen=True, repr=False)
class StudyScores:
    """The result of a study.

    Attributes
    ----------
    means : dict
        Each method's mean points or rating over the topics, best first.
    by_topic : dict
        For each topic that was judged, each method's mean over the judges.
    judges : int
        The number of sheets.
    alpha : float or None
        Krippendorff's alpha (interval) between the judges. None if there was only one.
    """

    means: dict[str, float]
    by_topic: dict[TopicId, dict[str, float]]
    judges: int
    alpha: float | None

    def __repr__(self) -> str:
        alpha = "" if self.alpha is None else f", Krippendorff's alpha: {self.alpha:.2f}"
        lines = [f"{mean:5.2f}  {method}" for method, mean in self.means.items()]
        return "\n".join([*lines, f"Topics: {len(self.by_topic)}, judges: {self.judges}{alpha}"])


def score_study(key: FileName, sheets: FileName | Iterable[FileName]) -> StudyScores:
    """Score a study from its key and the judges' sheets.

    Of n methods, the one ranked k-th gets n − k points, and tied methods share theirs equally.
    Ratings count as they are. A judge may skip a whole topic, but not part of one.
    """
    try:
        study = msgspec.json.decode("".join(read_lines(Path(key))), type=Key)
        topics = {item: id_from_json(about.topic) for item, about in study.items.items()}
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"{key} is not a study's key ({error}). Give the .key.json file that was written "
            "beside the sheet."
        ) from error
    paths = [Path(p) for p in ([sheets] if isinstance(sheets, str | os.PathLike) else sheets)]
    require_once(map(str, paths))
    if not paths:
        raise ValueError("There are no sheets to score. Pass each judge's sheet.")

    given: dict[TopicId, dict[str, list[float]]] = {}
    for path in paths:
        for topic, marks in _marks(study, topics, path).items():
            for method, score in (_points(marks) if study.kind == "rank" else marks).items():
                given.setdefault(topic, {}).setdefault(method, []).append(score)
    by_topic = {
        topic: {method: fmean(scores) for method, scores in sorted(given[topic].items())}
        for topic in dict.fromkeys(topics.values())
        if topic in given
    }
    methods = next(iter(by_topic.values()))
    means = {method: fmean(scores[method] for scores in by_topic.values()) for method in methods}
    # Methods that shared a row were judged once.
    units = [given[t][study.items[item].methods[0]] for item, t in topics.items() if t in given]
    return StudyScores(
        dict(sorted(means.items(), key=lambda pair: -pair[1])),
        by_topic,
        len(paths),
        krippendorff_alpha(units),
    )


def _points(ranks: Mapping[str, float]) -> dict[str, float]:
    """A point for each method beaten and half for each tie is n − k, with ties shared."""
    return {
        method: sum((rank < other) + (rank == other) / 2 for other in ranks.values()) - 0.5
        for method, rank in ranks.items()
    }


def _marks(
    study: Key, topics: Mapping[str, TopicId], path: Path
) -> dict[TopicId, dict[str, float]]:
    """Return what one judge gave each method, for the topics that they judged."""
    table = read_table(path, ("item", "topic", study.kind), max_bytes=MAX_FILE_BYTES)
    item_column, mark_column = table.column("item"), table.column(study.kind)
    if item_column is None or mark_column is None:
        raise ValueError(f"{path} needs the columns 'item' and {study.kind!r}. Is it this study's?")
    marks: dict[TopicId, dict[str, float]] = {}
    rows: dict[str, int] = {}
    for row in table.rows:
        item, mark = row.cell(item_column).strip().lower(), row.cell(mark_column).strip()
        if (not item and not mark) or row.cells == table.header.cells:
            continue
        where = f"Cannot read {table.where(row)}."
        if item not in study.items:
            raise ValueError(f"{where} Item {item!r} is not in the key. Is it this study's key?")
        if rows.setdefault(item, row.number) != row.number:
            raise ValueError(f"{where} Its item is also in row {rows[item]}. Delete one of them.")
        if not mark:
            continue
        allowed = r"[0-3]([.,]0+)?" if study.kind == "rating" else r"[1-9][0-9]{0,5}([.,][0-9]+)?"
        if not re.fullmatch(allowed, mark):
            raise ValueError(f"{where} {mark!r} is no {study.kind}. {INSTRUCTIONS[study.kind]}")
        value = float(mark.replace(",", "."))
        marks.setdefault(topics[item], {}).update(dict.fromkeys(study.items[item].methods, value))
    for item, topic in topics.items():
        if topic in marks and study.items[item].methods[0] not in marks[topic]:
            gap = f"row {rows[item]} has no {study.kind}" if item in rows else "a row was deleted"
            raise ValueError(
                f"Topic {topic!r} is partly judged in {path}: {gap}. Fill in all its rows, or none."
            )
    if not marks:
        raise ValueError(f"{path} has not been filled in. {INSTRUCTIONS[study.kind]}")
    return marks

"""The report: one HTML file in which to read and correct the labels."""

import base64
import hashlib
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from topiclabel_plugins.display.outlines import Slices, across_slices, branches, slice_cells
from topiclabel_plugins.display.pages import asset, page_path, render
from topiclabel_plugins.display.paragraph import host_name, methods_paragraph
from topiclabel_plugins.display.rows import (
    Row,
    by_size,
    counted,
    is_weak,
    one_line,
    printable,
    real_topics,
    require_labels,
)
from topiclabel_plugins.labels.atomic import write_atomically
from topiclabel_plugins.labels.fingerprints import is_empty, to_code
from topiclabel_plugins.labels.json_record import to_bytes, to_record
from topiclabel_plugins.labels.records import Entry, Quote
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.labels.tree import TopicTree


def report(
    labels: TopicLabels | Slices,
    path: str | os.PathLike[str],
    *,
    slices: Slices | None = None,
    tree: TopicTree | None = None,
) -> Path:
    """Write one HTML file in which a reader can check the labels, correct them and send them back.

    The file needs no network. It holds passages from the documents unless the labels were made
    with ``quotes=False``. Its download button gives a file that ``load_labels`` reads.

    Parameters
    ----------
    labels : TopicLabels
        What ``label_topics`` returned. The result of ``label_hierarchy`` or ``label_slices``
        alone also works.
    path : str or path
        Where to write, ending in ``.html``. An earlier report there is replaced.
    slices : mapping from period, author or group to TopicLabels, optional
        What ``label_slices`` returned for the same model.
    tree : TopicTree, optional
        What ``label_hierarchy`` returned for the same model.

    Returns
    -------
    pathlib.Path
        The file.

    Examples
    --------
    >>> import tempfile
    >>> labels = TopicLabels([Entry(0, "Budget deficit"), Entry(1, "Space shuttle")])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     "Space shuttle" in report(labels, f"{folder}/topics.html").read_text("utf-8")
    True
    """
    target = page_path(path)
    if slices is not None and not _is_slices(slices):
        raise TypeError(
            "slices must map each period, author or group to TopicLabels. "
            "Pass what label_slices returned."
        )
    if tree is not None and not isinstance(tree, TopicTree):
        raise TypeError(
            f"tree must be a TopicTree, not {type(tree).__name__}. "
            "Pass what label_hierarchy returned."
        )
    from_slices = bool(_is_slices(labels) and labels)
    topics: Any = labels
    if from_slices:
        topics, slices = across_slices(topics), slices or topics
    elif isinstance(labels, TopicTree):
        topics, tree = labels.leaves, tree or labels
    require_labels(topics)

    entries = topics.entries
    positions = {entry.id: position for position, entry in enumerate(entries)}
    largest = max((entry.share or 0 for entry in entries), default=0)
    script = asset("report.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = render(
        "report.html",
        name=one_line(target.stem),
        facts=_facts(topics),
        language=one_line(topics.provenance.language or ""),
        topics=[_topic(entry, positions[entry.id], largest) for entry in by_size(entries)],
        from_slices=from_slices,
        unplaced=[Row.of(entry) for entry in topics.unplaced],
        branches=branches(tree, topics) if tree else [],
        method=methods_paragraph(topics).split("\n\n"),
        data={
            "record": to_bytes(to_record(topics)).decode(),
            "keys": _storage_keys(entries),
            "slices": slice_cells(slices or {}, topics),
            "filename": f"{one_line(target.stem)}-edited.json",
        },
        style=asset("report.css"),
        script=script,
        script_hash=f"sha256-{digest}",
    )
    write_atomically(target, page.encode())
    return target


def _is_slices(value: object) -> bool:
    return isinstance(value, Mapping) and all(isinstance(v, TopicLabels) for v in value.values())


def _facts(labels: TopicLabels) -> list[str]:
    made = labels.provenance
    facts = [counted(len(real_topics(labels)), "topic")]
    if made.documents:
        facts.append(counted(made.documents, "document"))
    if made.host:
        facts.append(host_name(made.host))
    return facts


def _topic(entry: Entry, position: int, largest: float) -> dict[str, Any]:
    row = Row.of(entry)
    weights = [weight for _, weight in entry.top_words[: len(row.words)]]
    heaviest = max(weights, default=0) or 1
    coverage = entry.evidence.coverage
    return {
        "row": row,
        "position": position,
        "size": (entry.share or 0) / (largest or 1),
        "choices": list(dict.fromkeys([row.label, *map(one_line, entry.alternatives)])),
        "reason": one_line(entry.evidence.reason) if is_weak(entry) else "",
        "coverage": "" if coverage is None else f"{coverage:.0%}",
        "words": [(word, w / heaviest) for word, w in zip(row.words, weights, strict=True)],
        "quotes": [_highlighted(quote) for quote in entry.evidence.quotes],
    }


def _highlighted(quote: Quote) -> tuple[int, str, str, str]:
    text = printable(quote.text)
    return quote.document, text[: quote.start], text[quote.start : quote.end], text[quote.end :]


def _storage_keys(entries: Sequence[Entry]) -> list[str]:
    """Name each topic in the browser's storage by its content, so that no edit follows a number."""
    sketches = [
        repr((e.text, e.top_words)) if is_empty(e.fingerprint) else to_code(e.fingerprint)
        for e in entries
    ]
    uses = Counter(sketches)
    # Only a number can tell exact twins apart.
    names = [
        sketch if uses[sketch] == 1 else f"{sketch} {entry.id!r}"
        for sketch, entry in zip(sketches, entries, strict=True)
    ]
    return [hashlib.sha256(name.encode()).hexdigest()[:32] for name in names]

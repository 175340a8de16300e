"""pyLDAvis with the topics' names on its circles."""

import html
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from topiclabel_adapters.notices import require
from topiclabel_plugins.display.pages import asset, page_path, render
from topiclabel_plugins.display.rows import one_line, require_labels, same_topics
from topiclabel_plugins.labels.atomic import write_atomically
from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.labels.topic_labels import TopicLabels


@dataclass(frozen=True)
class Page:
    """A whole web page that needs no network. It shows in a notebook."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the page to a file whose name ends in ``.html``."""
        target = page_path(path)
        write_atomically(target, self.html.encode())
        return target

    def _repr_html_(self) -> str:
        # A frame keeps pyLDAvis's styles, and its copy of d3, away from the notebook's own.
        return (
            '<iframe title="pyLDAvis" sandbox="allow-scripts" '
            f'style="width:100%;height:960px;border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )


def pyldavis_page(labels: TopicLabels, prepared: Any) -> Page:
    """Return pyLDAvis's page with each topic's label on its circle.

    Parameters
    ----------
    labels : TopicLabels
    prepared : pyLDAvis.PreparedData
        What any of pyLDAvis's ``prepare`` functions returned for the same model, sorted or not.

    Returns
    -------
    Page
        Show it in a notebook, or call ``.save("topics.html")``.

    Raises
    ------
    ValueError
        If the circles' words are not those of the labelled topics.
    """
    require_labels(labels)
    pyldavis = require("pyLDAvis", "pyldavis")
    if not isinstance(prepared, pyldavis.PreparedData):
        raise TypeError(
            f"prepared must be pyLDAvis's PreparedData, not {type(prepared).__name__}. "
            "Pass the result of its prepare function."
        )
    files = pyldavis.urls
    d3, ldavis, style = (
        Path(file).read_text(encoding="utf-8")
        for file in (files.D3_LOCAL, files.LDAVIS_LOCAL, files.LDAVIS_CSS_LOCAL)
    )
    # pyLDAvis's layout can be complex with no imaginary part, which its own JSON cannot hold.
    places = prepared.topic_coordinates
    places = places.assign(x=places["x"].to_numpy().real, y=places["y"].to_numpy().real)
    return Page(
        render(
            "pyldavis.html",
            circles=_circles(labels, prepared),
            prepared=json.loads(prepared._replace(topic_coordinates=places).to_json()),
            scripts=[d3, ldavis, asset("pyldavis.js")],
            style=style,
        )
    )


def _circles(labels: TopicLabels, prepared: Any) -> list[dict[str, Any]]:
    """Pair each circle's number with its topic, and prove the pairing by their words."""
    numbers = prepared.topic_coordinates["topics"].tolist()
    first = numbers[0]  # prepare's start_index, which it also adds to topic_order.
    circle_of = {int(row) - first: n for n, row in zip(numbers, prepared.topic_order, strict=True)}
    words = prepared.topic_info.groupby("Category")["Term"].agg(list)

    # Ids are usually rows of φ, but a model may skip some, or have -1 for its outliers.
    topics = [entry for entry in labels.entries if entry.id != -1]
    readings: list[dict[Any, Entry]] = [
        {entry.id: entry for entry in topics},
        *(dict(enumerate(some)) for some in (labels.entries, topics) if len(some) == len(numbers)),
    ]
    for entries in readings:
        if (
            entries
            and entries.keys() <= circle_of.keys()
            and same_topics(
                (entry, map(str, words[f"Topic{circle_of[row]}"])) for row, entry in entries.items()
            )
        ):
            return [
                {"number": number, "id": one_line(entry.id), "label": one_line(entry.text)}
                for row, number in circle_of.items()
                if (entry := entries.get(row))
            ]
    raise ValueError(
        f"These {len(labels)} labels were not made for the {len(numbers)} topics that pyLDAvis "
        "prepared. Call label_topics and prepare on the same model, with no training in between."
    )

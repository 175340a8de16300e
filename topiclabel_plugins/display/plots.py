"""Two matplotlib figures: topics by size, and the top words under each label."""

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from topiclabel_adapters.base import TopicId
from topiclabel_adapters.notices import require
from topiclabel_plugins.display.rows import Row, by_size, is_weak, require_labels
from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.labels.topic_labels import TopicLabels

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BLUE, _AMBER, _GREY = "#4a86ad", "#d0922b", "#777777"
# Users' words are neither formulas nor TeX, whatever the figure's settings.
_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}


def plot_sizes(
    labels: TopicLabels, *, topics: int | Iterable[TopicId] = 30, ax: "Axes | None" = None
) -> "Axes":
    """Draw each topic's share of the corpus as a bar, with weak labels hatched.

    Parameters
    ----------
    labels : TopicLabels
    topics : int or list of topic ids, default 30
        How many of the largest topics to draw, or which ones, in order.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new figure of a fitting size.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> labels = TopicLabels([Entry(0, "Tax", share=0.3), Entry(1, "Sport", share=0.7)])
    >>> [tick.get_text() for tick in plot_sizes(labels).get_yticklabels()]
    ['Sport', 'Tax']
    """
    entries = _chosen(labels, topics)
    if all(entry.share is None for entry in entries):
        raise ValueError(
            "These labels have no shares of the corpus. Make them with label_topics(model, texts)."
        )
    ax = ax or _new_axes(7, 0.9 + 0.26 * len(entries))
    rows = [Row.of(entry) for entry in entries]
    bars = ax.barh(range(len(rows)), [entry.share or 0 for entry in entries], 0.7, color=_BLUE)
    weak = [bar for bar, row in zip(bars, rows, strict=True) if row.weak]
    for bar in weak:
        bar.set(facecolor="none", edgecolor=_AMBER, hatch="////")
    if weak:
        ax.legend(weak[:1], ["Weak label"], loc="lower right", frameon=False)
    ax.bar_label(bars, [row.share for row in rows], padding=3, size="small", **_AS_TEXT)
    ax.set_yticks(range(len(rows)), [_cut(row.label, 48) for row in rows], **_AS_TEXT)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.margins(x=0.1)
    ax.xaxis.set_major_formatter(require("matplotlib.ticker", "plots").PercentFormatter(1))
    part = f" ({len(rows):,} of {len(labels):,} topics)" if len(rows) < len(labels) else ""
    ax.set_xlabel(f"Share of the corpus{part}")
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right", "left"]].set_visible(False)
    return ax


def plot_words(
    labels: TopicLabels, *, topics: int | Iterable[TopicId] = 12, ax: "Axes | None" = None
) -> "Axes":
    """Draw a grid of topics, each with its label above bars for its top words.

    A topic's bars are scaled to its heaviest word. The parameters are those of ``plot_sizes``,
    but by default the 12 largest topics are drawn.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> labels = TopicLabels([Entry(0, "Tax", top_words=(("tax", 0.2), ("cut", 0.1)))])
    >>> [text.get_text() for text in plot_words(labels).texts]
    ['Tax', 'tax', 'cut']
    """
    entries = _chosen(labels, topics)
    rows = [Row.of(entry) for entry in entries]
    if not any(row.words for row in rows):
        raise ValueError(
            "These labels have no top words. Make them with label_topics(model, texts)."
        )
    # In data units, a panel is 1 wide and a word is 1 high. The label and a gap take 3 more.
    columns = min(len(rows), 3 if len(rows) in (5, 6, 9) else 4)
    height = max(len(row.words) for row in rows) + 3
    lines = height * -(-len(rows) // columns)
    ax = ax or _new_axes(2.4 * columns, 0.18 * lines + 0.1)
    for number, (entry, row) in enumerate(zip(entries, rows, strict=True)):
        left, top = number % columns, number // columns * height + 2
        title = textwrap.fill(row.label, 24, max_lines=2, placeholder="…")
        title += " (weak)" if is_weak(entry) else ""
        ax.text(left, top - 0.2, title, weight="bold", size=9, va="bottom", **_AS_TEXT)
        ax.plot([left, left + 0.9], [top - 0.1] * 2, color=_GREY, linewidth=0.5)
        weights = [weight for _, weight in entry.top_words[: len(row.words)]]
        places = [top + 0.6 + rank for rank in range(len(weights))]
        widths = [0.45 * weight / (max(weights) or 1) for weight in weights]
        ax.barh(places, widths, 0.6, left + 0.45, color=_AMBER if row.weak else _BLUE)
        for word, place in zip(row.words, places, strict=True):
            ax.text(left, place, _cut(word, 16), size=8, va="center", **_AS_TEXT)
    ax.set(xlim=(0, columns - 0.08), ylim=(lines - 0.5, 0))
    ax.set_axis_off()
    return ax


def _chosen(labels: TopicLabels, topics: int | Iterable[TopicId]) -> list[Entry]:
    require_labels(labels)
    if isinstance(topics, Iterable):
        entries = {entry.id: entry for entry in labels.entries}
        ids = list(topics)
        if unknown := [topic for topic in ids if topic not in entries]:
            raise ValueError(f"There is no topic {unknown[0]!r}. Pass ids from list(labels).")
        chosen = [entries[topic] for topic in ids]
    else:
        chosen = by_size(labels.entries)[: max(topics, 0)]
    if not chosen:
        raise ValueError("There are no topics to draw. Pass a number above 0, or some topic ids.")
    return chosen


def _new_axes(width: float, height: float) -> "Axes":
    pyplot = require("matplotlib.pyplot", "plots")
    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"

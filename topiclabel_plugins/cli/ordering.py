"""Finding how a file or folder was read for a model that knows its documents by number alone."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from topiclabel_adapters.base import Clustering
from topiclabel_adapters.registry import adapter_for
from topiclabel_plugins.cli.texts import Text


def in_models_order(texts: list[Text], model: Any) -> list[Text]:
    """Return the usual reading of the texts that best fits the model.

    This only chooses among readings. ``label_topics`` checks the one chosen, and refuses it if
    it is not the model's.
    """
    fitted = adapter_for(model).read(model)
    if fitted.clustering is not None:
        count = len(fitted.clustering.assignments)
    else:
        count = 0 if fitted.periods is None else len(fitted.periods[0])
    readings: list[list[Text]] = []
    for order in _orders(texts):
        for reading in _selections(order, count):
            if len(reading) == count and reading not in readings:
                readings.append(reading)
    if not readings:
        return [text for text in texts if not text.is_blank]
    if len(readings) == 1 or (clustering := fitted.clustering) is None:
        return readings[0]
    return max(readings, key=lambda reading: _keywords_in_place(reading, clustering))


def _orders(texts: list[Text]) -> Iterator[list[Text]]:
    """The orders in which programs go through a folder."""
    yield texts
    if isinstance(texts[0].place, str):
        yield sorted(texts, key=lambda text: str(text.place))
        yield sorted(texts, key=lambda text: str(text.place).casefold())
        yield sorted(texts, key=lambda text: PurePosixPath(str(text.place)).parts)
        yield sorted(texts, key=lambda text: text.listed)


def _selections(texts: list[Text], count: int) -> Iterator[list[Text]]:
    """What programs do with blank rows and empty texts."""
    if all(text.is_blank for text in texts[count:]):
        yield texts[:count]
    yield [text for text in texts if not text.is_blank]
    yield [text for text in texts if text.content]
    yield [text for text in texts if str(text.content or "").strip()]


def _keywords_in_place(texts: Sequence[Text], clustering: Clustering) -> int:
    keywords = [[word.casefold() for word in words if word] for words in clustering.keywords]
    found = 0
    for text, row in zip(texts, clustering.assignments.tolist(), strict=True):
        if keywords and row >= 0:
            found += sum(map(str(text.content).casefold().__contains__, keywords[row]))
    return found

"""The result of labelling."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.changes import Changes
from topiclabel_plugins.labels.records import Choice, Entry, Evidence, Mixtures, Provenance

if TYPE_CHECKING:
    import pandas as pd

_Self = TypeVar("_Self", bound="TopicLabels")


class TopicLabels(Mapping[TopicId, str]):
    """An immutable mapping from the host's own topic ids to their labels.

    ``label_topics`` and ``load_labels`` return one. It prints as a table, and
    ``df["topic"].map(labels)`` names a column of topic ids.

    Attributes
    ----------
    entries : tuple of Entry
        The whole record of each topic.
    provenance : Provenance
        The method, its settings and the library's version.
    unplaced : tuple of Entry
        A person's labels that belong to no topic of this model.
    changes : Changes or None
        How the topics differ from those that earlier labels were made for.

    Examples
    --------
    >>> labels = TopicLabels([Entry(0, "Budget deficit"), Entry(1, "Shuttle")])
    >>> labels.rename({1: "Space flight"}).to_dict()
    {0: 'Budget deficit', 1: 'Space flight'}
    >>> labels[1]
    'Shuttle'
    """

    def __init__(
        self,
        entries: Iterable[Entry],
        provenance: Provenance | None = None,
        *,
        unplaced: Iterable[Entry] = (),
        changes: Changes | None = None,
        mixtures: Callable[[], Mixtures] | None = None,
    ) -> None:
        self._entries: dict[TopicId, Entry] = {}
        for entry in entries:
            if entry.id in self._entries:
                raise ValueError(f"Topic {entry.id!r} has two labels. Give each topic one.")
            self._entries[entry.id] = entry
        self._provenance = copy.deepcopy(provenance or Provenance())
        self.unplaced = tuple(unplaced)
        self.changes = changes
        self._mixtures = mixtures

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The whole record of each topic."""
        return tuple(self._entries.values())

    @property
    def provenance(self) -> Provenance:
        """How the labels were made."""
        return copy.deepcopy(self._provenance)  # Its settings are a plain dict.

    def __getitem__(self, topic: TopicId) -> str:
        return self._entry(topic).text

    def __contains__(self, topic: object) -> bool:
        return topic in self._entries

    def __iter__(self) -> Iterator[TopicId]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __setitem__(self, topic: TopicId, text: str) -> None:
        raise TypeError(f"Labels are immutable. Use labels = labels.rename({ {topic: text} }).")

    def __setattr__(self, name: str, value: object) -> None:
        # An attribute is set once, by this class's constructor or a subclass's.
        if hasattr(self, name):
            raise AttributeError(f"Labels are immutable, so {name} cannot be set. Use rename().")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"Labels are immutable, so {name} cannot be deleted.")

    def __copy__(self: _Self) -> _Self:
        return self

    def __deepcopy__(self: _Self, memo: object) -> _Self:
        return self

    def __getstate__(self) -> dict[str, Any]:
        # The callable may hold a model, and some models cannot be pickled. Its result can.
        return {**vars(self), "_mixtures": self._mixtures and self._mixtures()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        mixtures = state["_mixtures"]
        vars(self).update(state, _mixtures=mixtures and (lambda: mixtures))

    def ranked(self, topic: TopicId) -> tuple[Choice, ...]:
        """Return the method's labels for a topic, best first, each with a text and a score."""
        return self._entry(topic).ranked

    def explain(self, topic: TopicId) -> Evidence:
        """Return the evidence for a topic's label: coverage, quotes, runner-up and weakness."""
        return self._entry(topic).evidence

    def rename(self: _Self, names: Mapping[TopicId, str]) -> _Self:
        """Return new labels in which these are a person's. The model is not changed.

        Parameters
        ----------
        names : mapping from topic id to str
            The new labels. Other topics keep theirs.
        """
        if not hasattr(names, "items"):
            raise TypeError(
                f"rename takes a dict from topic id to label, not {type(names).__name__}. "
                'Write labels.rename({3: "My label"}).'
            )
        entries = dict(self._entries)
        for topic, text in names.items():
            entry = self._entry(topic)
            if not isinstance(text, str):
                raise TypeError(f"The label for topic {topic!r} is {text!r}. Pass a string.")
            if not text.strip():
                raise ValueError(f"The label for topic {topic!r} is empty. Pass some text.")
            entries[entry.id] = entry.renamed(str(text))
        renamed = object.__new__(type(self))
        vars(renamed).update(vars(self), _entries=entries)
        return renamed

    def to_dict(self) -> dict[TopicId, str]:
        """Return a plain dict from topic id to label."""
        return {topic: entry.text for topic, entry in self._entries.items()}

    def to_frame(self) -> "pd.DataFrame":
        """Return a pandas frame with a row for each topic.

        Its columns are ``topic``, ``label``, ``share``, ``top_words``, ``alternatives``,
        ``coverage``, ``weak``, ``reason`` and ``by_person``.
        """
        from topiclabel_plugins.labels.frames import topic_frame

        return topic_frame(self.entries)

    def documents(self, *, theta: bool = False) -> "pd.DataFrame":
        """Return a pandas frame with a row for each of the texts, in their order.

        Parameters
        ----------
        theta : bool, default False
            Add a column for each topic, headed by its label, with its weight in each text.

        Returns
        -------
        pandas.DataFrame
            Each text's main ``topic``, its ``label`` and its ``weight``, under the index of the
            texts if they were a Series. All three are missing for a text that has no topic.
        """
        from topiclabel_plugins.labels.frames import document_frame

        if self._mixtures is None:
            raise ValueError(
                "These labels know no documents: they were made without texts, or read from a "
                "file or a model. Call label_topics(model, texts, keep=labels).documents()."
            )
        return document_frame(self._mixtures(), self, theta)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the labels to a file that ``load_labels`` reads.

        Parameters
        ----------
        path : str or path
            ``.json`` for the whole record; ``.csv`` or ``.xlsx`` for a review sheet.
        overwrite : bool, default False
            Replace the file even if a person's work in it would be lost.

        Raises
        ------
        FileExistsError
            If the file holds a person's labels that these lack, or is not a label file.
        """
        from topiclabel_plugins.labels.files import save_labels

        save_labels(self, path, overwrite=overwrite)

    def to_markdown(self) -> str:
        """Return the labels as a Markdown table."""
        return _display("tables").markdown_table(self)

    def to_latex(self) -> str:
        """Return the labels as a LaTeX table."""
        return _display("tables").latex_table(self)

    def to_paragraph(self) -> str:
        """Return a methods paragraph for a paper: the settings, the version and what to cite."""
        return _display("paragraph").methods_paragraph(self)

    def __repr__(self) -> str:
        return _display("tables").text_table(self)

    def _repr_html_(self) -> str:
        return _display("tables").html_table(self)

    def _entry(self, topic: TopicId) -> Entry:
        if topic in self._entries:
            return self._entries[topic]
        ids = list(self._entries)
        if twin := [known for known in ids if str(known) == str(topic)]:
            raise KeyError(f"There is no topic {topic!r}. Did you mean {twin[0]!r}?")
        shown = list(map(repr, ids)) if len(ids) <= 8 else [*map(repr, ids[:4]), "…", repr(ids[-1])]
        raise KeyError(f"There is no topic {topic!r}. The ids are: {', '.join(shown) or 'none'}.")


def _display(module: str) -> ModuleType:
    return import_module(f"topiclabel_plugins.display.{module}")

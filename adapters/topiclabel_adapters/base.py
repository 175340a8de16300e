"""The records that an adapter fills, and the protocol that it follows."""

import sys
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import numpy as np
from scipy import sparse

TopicId: TypeAlias = Hashable
Matrix: TypeAlias = np.ndarray | sparse.csr_array
T = TypeVar("T")


@dataclass(frozen=True)
class Lazy(Generic[T]):
    """A value for a field of ``Fitted``, to be made when the field is first read."""

    make: Callable[[], T | None]


class _MaybeLazy(Generic[T]):
    """A field that is None by default, takes a value or a ``Lazy``, and gives the value."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, record: object, value: T | Lazy[T] | None) -> None:
        vars(record)[self._name] = value

    def __get__(self, record: object, owner: type | None = None) -> T | None:
        value = None if record is None else vars(record)[self._name]
        if isinstance(value, Lazy):
            value = vars(record)[self._name] = value.make()
        return value


@dataclass(frozen=True)
class TokenLists:
    """Documents that a host keeps with their word order.

    Document ``d`` is ``ids[starts[d]:starts[d + 1]]``. Ids index ``words``, which begins with the
    model's vocabulary and goes on with any words that the host removed from it.
    """

    ids: np.ndarray
    starts: np.ndarray
    words: Sequence[str]


@dataclass(frozen=True)
class Clustering:
    """What a host that sorts documents into clusters knows in place of φ and θ.

    Attributes
    ----------
    assignments
        For each document, the position of its topic in ``Fitted.ids``, or -1 for none.
    keywords
        The host's own words for each topic, to check the texts against. May be empty.
    occurs
        Given lower-case words, a topics × words array, non-zero where the host saw that word in
        that topic. Words that it does not know have an empty column.
    analyzer
        Turns a text into the terms that the host counted for it.
    stop_words
        Words that the user told the host to leave out.
    terms
        Lists the host's vocabulary, which cuts scripts that have no spaces.
    weights
        Gives the host's own topics × terms weights, and the term for each column.
    assign
        Given only where ``assignments`` cover just the last batch of an online fit. For any other
        number of raw texts, call it to have the host's assignments for them.
    """

    assignments: np.ndarray
    keywords: Sequence[Sequence[str]] = ()
    occurs: Callable[[Sequence[str]], sparse.csr_array] | None = None
    analyzer: Callable[[str], Sequence[str]] | None = None
    stop_words: frozenset[str] = frozenset()
    terms: Callable[[], Sequence[str]] | None = None
    weights: Callable[[], tuple[sparse.csr_array, Sequence[str]]] | None = None
    assign: Callable[[Sequence[str]], np.ndarray] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """All that a host knows of its topics: either ``phi`` and ``vocab``, or ``clustering``.

    Reading φ alone must be quick, so the fields from ``theta`` to ``raw_texts``, ``vectorize``,
    ``tokenizer``, ``periods`` and ``tree`` may be given as ``Lazy(function)``. They read as plain
    attributes either way.

    Attributes
    ----------
    ids
        The host's own id for each topic, as Python builtins.
    vocab, phi
        The words, and a topics × words array whose rows sum to 1 (or to 0, for an empty topic).
    theta
        Yields θ for the host's own documents, in order, as blocks of rows that sum to 1 or 0.
    tokens, bags, raw_texts
        The host's own documents, in θ's order: with word order, as a documents × words array of
        counts, and as written. Texts are checked against the first two.
    infer
        Gives θ for a documents × words array of counts. A document's row depends on that document
        alone. It neither changes the model nor is affected by later changes to it.
    vectorize
        Counts the words of raw texts exactly as the host did, for hosts that can: a documents ×
        words array in the order of ``vocab``. Any weighting, such as TF-IDF, is left to ``infer``,
        which therefore takes these counts and counts made from tokens alike. It takes the model's
        own input too: rows with fractions are not weighted again.
    tokenizer
        A tokenizer that the user gave to the host.
    fixed_labels
        Topics that are not topics, such as a pool of outliers, with the label that they take.
    encoder
        The host's own text encoder: texts to one vector each.
    periods
        For a dynamic model, the period of each of the host's documents, and φ for a period.
    tree
        For a hierarchical model, each parent's children. A parent that is no row of φ has an id
        that is not in ``ids``.
    """

    ids: tuple[TopicId, ...]
    vocab: Sequence[str] = ()
    phi: Matrix | None = None
    clustering: Clustering | None = None
    theta: _MaybeLazy[Callable[[], Iterator[Matrix]]] = _MaybeLazy()
    tokens: _MaybeLazy[TokenLists] = _MaybeLazy()
    bags: _MaybeLazy[sparse.csr_array] = _MaybeLazy()
    raw_texts: _MaybeLazy[Sequence[str]] = _MaybeLazy()
    infer: Callable[[sparse.csr_array], np.ndarray] | None = None
    vectorize: _MaybeLazy[Callable[[Sequence[Any]], sparse.csr_array]] = _MaybeLazy()
    tokenizer: _MaybeLazy[Callable[[str], Sequence[str]]] = _MaybeLazy()
    fixed_labels: Mapping[TopicId, str] = field(default_factory=dict)
    encoder: Callable[[Sequence[str]], np.ndarray] | None = None
    periods: _MaybeLazy[tuple[np.ndarray, Callable[[int], np.ndarray]]] = _MaybeLazy()
    tree: _MaybeLazy[Mapping[TopicId, Sequence[TopicId]]] = _MaybeLazy()


@dataclass(frozen=True)
class Stored:
    """The labels on a model.

    ``shown`` is what the host displays, which a person may have edited. ``record`` is our own
    account of them, made of JSON's types only.

    ``later`` is for a host that can tell whether an edit came before or after its topics changed.
    ``shown`` then holds the earlier edits, under the record's ids, and ``later`` holds the rest,
    each with the present id of its topic, or None if that has gone. ``store`` ignores it.
    """

    shown: Mapping[TopicId, str] = field(default_factory=dict)
    record: Mapping[str, Any] | None = None
    later: Sequence[tuple[TopicId | None, str]] | None = None


class Adapter(Protocol):
    """One host library. Only ``store`` may change the model."""

    def accepts(self, model: object) -> bool:
        """Say whether the model is this host's, without importing the host."""

    def read(self, model: Any) -> Fitted:
        """Return what the model knows, or raise an error that names the cause and the cure."""

    def load(self, model: Any) -> Stored:
        """Return the labels that are on the model."""

    def store(self, model: Any, labels: Stored) -> None:
        """Replace the labels on the model, wholly or not at all. ``Stored()`` removes them."""


def is_instance(model: object, module: str, *classes: str) -> bool:
    """Test a model's class without importing its library: if it is one, that is already loaded."""
    loaded = sys.modules.get(module)
    return any(isinstance(model, getattr(loaded, name, ())) for name in classes)

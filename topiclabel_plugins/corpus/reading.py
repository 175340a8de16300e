"""Reading texts, in whatever form they come, once."""

from collections.abc import Mapping, Sequence
from itertools import islice
from numbers import Number
from os import PathLike
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import TokenLists
from topiclabel_plugins.common.arrays import offsets
from topiclabel_plugins.common.limits import check_limit
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.corpus.record import Corpus, Kind
from topiclabel_plugins.corpus.tokens import PARAGRAPH, Cutter
from topiclabel_plugins.corpus.writer import Writer

_MAX_REPEATS = 100
_FORMS = "raw strings, lists of tokens or bags of words"


def read_texts(
    texts: Any,
    vocab: Sequence[str] = (),
    cutter: Cutter | None = None,
    progress: Progress | None = None,
    name: str = "texts",
) -> Corpus:
    """Read raw strings, token lists, bags of words or a documents × words matrix."""
    check_collection(texts, name)
    if is_matrix(texts):
        return read_bags(as_bags(texts, vocab, name), vocab)
    progress = progress or Progress()
    total = len(texts) if isinstance(texts, list | tuple) else None
    writer = Writer(cutter or Cutter())
    kinds: set[Kind] = set()
    for number, text in enumerate(texts):
        if isinstance(text, Number) and not is_missing(text):
            text = str(text)  # A spreadsheet gives a number for a cell that has only digits.
        if isinstance(text, str):
            check_limit("characters in one text", len(text))
            if text:
                kinds.add("text")
            writer.add_text(text)
        else:
            kind, terms = _terms(text, vocab, f"{name}[{number}]")
            if kind and terms:
                kinds.add(kind)
            writer.add_terms(terms)
        if len(kinds) > 1:
            raise TypeError(
                f"{name}[{number}] is of another form than those before it. "
                f"Pass only one of these: {_FORMS}."
            )
        if number % 500 == 499:
            progress.advance("Reading texts", 500, total)
    index = texts.index if hasattr(texts, "iloc") else None
    return writer.finish(kinds.pop() if kinds else "text", index)


def read_token_lists(lists: TokenLists, kind: Kind = "tokens") -> Corpus:
    """Read documents that are already runs of word ids."""
    writer = Writer(Cutter())
    writer.add_ids(lists, f" {PARAGRAPH}" if kind == "bags" else "")
    return writer.finish(kind)


def read_bags(bags: sparse.csr_array, vocab: Sequence[str]) -> Corpus:
    """Read a documents × words matrix of counts or weights."""
    repeats = np.ceil(bags.data.clip(0, _MAX_REPEATS)).astype(np.int64)
    lists = TokenLists(np.repeat(bags.indices, repeats), offsets(repeats)[bags.indptr], vocab)
    return read_token_lists(lists, "bags")


def as_bags(documents: Any, vocab: Sequence[str], name: str) -> sparse.csr_array:
    """Return exactly what a model was fed, given as a matrix, bags of words or token lists."""
    if hasattr(documents, "columns") and set(documents.columns) == set(vocab):
        documents = documents[list(vocab)].to_numpy()
    check_collection(documents, name)
    if is_matrix(documents):
        if documents.shape[1] != len(vocab):
            raise ValueError(
                f"{name} has {documents.shape[1]} columns, but the model has {len(vocab)} words. "
                "Pass the documents × words matrix that the model was trained on."
            )
        return sparse.csr_array(documents, dtype=np.float32)
    columns = {word: i for i, word in enumerate(vocab)}
    blocks, items = [sparse.csr_array((0, len(vocab)), dtype=np.float32)], iter(documents)
    while batch := list(islice(items, 4096)):
        if any(isinstance(item, str) for item in batch):
            raise TypeError(
                f"{name} holds raw strings. It takes what the model was trained on (bags of "
                "words, token lists or a matrix); pass raw strings as texts."
            )
        bags = [[] if is_missing(item) else list(item) for item in batch]
        bags = [[(columns[t], 1) for t in b if t in columns] if _is_tokens(b) else b for b in bags]
        flat = np.array([pair for bag in bags for pair in bag], np.float64).reshape(-1, 2)
        _check_ids(flat[:, 0], vocab, name)
        edges = offsets([len(bag) for bag in bags]).astype(np.int32)
        arrays = (flat[:, 1].astype(np.float32), flat[:, 0].astype(np.int32), edges)
        blocks.append(sparse.csr_array(arrays, shape=(len(bags), len(vocab))))
        blocks[-1].sum_duplicates()
    return sparse.vstack(blocks, format="csr")


def is_matrix(texts: Any) -> bool:
    """Say whether texts are a documents × words matrix."""
    numeric = isinstance(texts, np.ndarray) and texts.ndim == 2 and texts.dtype.kind in "biuf"
    return numeric or sparse.issparse(texts)


def check_collection(texts: Any, name: str) -> None:
    """Refuse what can be iterated over but does not yield documents."""
    if isinstance(texts, str | bytes | PathLike):
        raise TypeError(
            f"{name} is one string or path. Pass a list with one item for each document; "
            "for a file of lines, pass the open file."
        )
    if hasattr(texts, "columns"):
        columns = ", ".join(map(str, list(texts.columns)[:8]))
        raise TypeError(f"{name} is a table. Pass its column of texts; it has: {columns}.")
    if isinstance(texts, Mapping | set | frozenset):
        raise TypeError(
            f"{name} is a {type(texts).__name__}. Pass a list of documents in the model's order."
        )
    if not (hasattr(texts, "__iter__") or hasattr(texts, "__getitem__")):
        raise TypeError(f"{name} is a {type(texts).__name__}. Pass a list of {_FORMS}.")


def is_missing(item: Any) -> bool:
    """Say whether an item is None, NaN or one of pandas' missing values."""
    return (
        item is None
        or type(item).__name__ in ("NAType", "NaTType")
        or (isinstance(item, Number) and item != item)
    )


def _is_tokens(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], str)


def _check_ids(ids: np.ndarray, vocab: Sequence[str], name: str) -> None:
    if len(ids) and not 0 <= ids.min() <= ids.max() < len(vocab):
        raise ValueError(
            f"{name} has the word id {int(ids.max())}, but the model has {len(vocab)} words. "
            "Make the bags of words with the dictionary that the model was trained on, "
            "or pass raw strings."
        )


def _terms(item: Any, vocab: Sequence[str], name: str) -> tuple[Kind | None, list[str]]:
    """Return the terms of a document that is no string."""
    if is_missing(item):
        return None, []
    if isinstance(item, bytes | Mapping) or not hasattr(item, "__iter__"):
        cure = "Decode it first." if isinstance(item, bytes) else f"Pass {_FORMS}."
        raise TypeError(f"{name} is a {type(item).__name__}, which is no document. {cure}")
    items = list(item)
    if not items or all(isinstance(term, str) for term in items):
        return "tokens", items
    try:
        bag = [(int(word), float(weight)) for word, weight in items]
    except (TypeError, ValueError):
        raise TypeError(
            f"{name} holds {items[0]!r:.40}, and not only strings or (word id, count) pairs. "
            f"Pass {_FORMS}."
        ) from None
    _check_ids(np.array([word for word, _ in bag]), vocab, name)
    return "bags", [
        term
        for word, weight in bag
        for term in (vocab[word], PARAGRAPH) * min(int(-(-weight // 1)), _MAX_REPEATS)
    ]

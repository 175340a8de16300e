"""Sketches of topics, by which they are found again after the model has changed."""

import base64
import json
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from topiclabel_adapters.base import Fitted, Matrix, TopicId
from topiclabel_plugins.labels.records import Fingerprint

_WORDS = 40
_SHORTLIST = 150
_MEMBERS = 32
# In a script without spaces, a host's "word" can be a whole clause of a document.
_WORD_BYTES = 24
_CODE_PREFIX = "fp1"
_CODE_BYTES = 1 << 20


def fingerprints(fitted: Fitted) -> dict[TopicId, Fingerprint]:
    """Sketch every topic.

    The words come from ``fitted.phi``, or else from a clustering's own weights. A cluster's digest
    does not depend on which if it has keywords, so leave ``clustering`` in place when adding φ.
    """
    clustering = fitted.clustering
    if fitted.phi is not None:
        sketches = list(_telling_words(fitted.phi, fitted.vocab))
    elif clustering is not None and clustering.weights is not None:
        sketches = list(_telling_words(*clustering.weights()))
    else:
        sketches = [((), ())] * len(fitted.ids)

    if clustering is None:
        return {
            topic: Fingerprint(*sketch, _digest(sketch), pool=topic in fitted.fixed_labels)
            for topic, sketch in zip(fitted.ids, sketches, strict=True)
        }
    found = {}
    for row, members in enumerate(_members(clustering.assignments, len(fitted.ids))):
        # The same positions can hold other documents, so some words go into the digest too.
        keywords = list(clustering.keywords[row] if clustering.keywords else sketches[row][0])
        topic = fitted.ids[row]
        found[topic] = Fingerprint(
            *sketches[row],
            digest=zlib.crc32(members.astype("<i8").tobytes(), _digest(keywords)),
            members=_sample(members),
            size=len(members),
            pool=topic in fitted.fixed_labels,
        )
    return found


def is_empty(fingerprint: Fingerprint) -> bool:
    """Say whether a fingerprint tells nothing of its topic, as with a label typed from scratch."""
    return fingerprint.digest is None and not fingerprint.words


def to_code(fingerprint: Fingerprint) -> str:
    """Return a fingerprint as one line of letters, digits, ``+`` and ``/``, or "" if it is empty.

    Examples
    --------
    >>> from_code(to_code(Fingerprint(("tax", "cut"), (1.0, 0.5)))).words
    ('tax', 'cut')
    """
    if fingerprint == Fingerprint():
        return ""
    sketch = fingerprint
    fields = [sketch.words, sketch.weights, sketch.digest, sketch.members, sketch.size, sketch.pool]
    packed = zlib.compress(json.dumps(fields, separators=(",", ":")).encode())
    return _CODE_PREFIX + base64.b64encode(packed).decode().rstrip("=")


def from_code(code: str) -> Fingerprint:
    """Read what ``to_code`` wrote. White space is ignored.

    Raises
    ------
    ValueError
        If the code was cut short or changed.
    """
    try:
        return _decoded("".join(code.split()))
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError, zlib.error) as e:
        raise ValueError(
            f"The topic fingerprint {str(code)[:20]!r}… is damaged: it was cut short or edited. "
            "Restore it from the first copy, or empty it to go by the topic's id."
        ) from e


def _decoded(code: str) -> Fingerprint:
    if not code:
        return Fingerprint()
    body = code.removeprefix(_CODE_PREFIX)
    inflater = zlib.decompressobj()
    packed = base64.b64decode(body + "=" * (-len(body) % 4), validate=True)
    text = inflater.decompress(packed, _CODE_BYTES)
    if body == code or not inflater.eof or inflater.unused_data:
        raise ValueError("not one whole code")
    words, weights, digest, members, size, pool = json.loads(text)
    fingerprint = Fingerprint(
        tuple(map(str, words)),
        tuple(map(float, weights)),
        None if digest is None else int(digest),
        tuple(map(int, members)),
        int(size),
        bool(pool),
    )
    numbers = (*fingerprint.weights, *fingerprint.members, fingerprint.size)
    if len(words) != len(weights) or not all(0 <= number < 2**62 for number in numbers):
        raise ValueError("numbers out of range")
    return fingerprint


def _telling_words(
    weights: Matrix, terms: Sequence[str]
) -> Iterator[tuple[tuple[str, ...], tuple[float, ...]]]:
    """Yield each topic's heaviest words, discounting those that every topic has."""
    count = weights.shape[0]
    totals = np.asarray(weights.sum(axis=0)).ravel()
    for columns, values in _heaviest(weights):
        # The floor keeps some words for a topic that is just like the rest, or the only one.
        lift = values * count / np.maximum(totals[columns], values)
        scores = values * np.maximum(np.log(lift), 0.01)
        best = np.argsort(-scores, kind="stable")[:_WORDS]
        scaled = np.round(scores[best].astype(float) / scores.max(initial=1e-300), 2).clip(0.01)
        words: dict[str, float] = {}
        for column, score in zip(columns[best].tolist(), scaled.tolist(), strict=True):
            # A host's n-grams are taken apart, so that no run of a document's words is kept.
            for word in sorted(str(terms[column]).split()):
                words.setdefault(_clipped(word), score)
        yield tuple(words)[:_WORDS], tuple(words.values())[:_WORDS]


def _heaviest(weights: Matrix) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the columns and values of each row's largest weights. Ties go to the first column."""
    for row in range(weights.shape[0]):
        if isinstance(weights, np.ndarray):
            columns, values = None, weights[row]
        else:
            span = slice(weights.indptr[row], weights.indptr[row + 1])
            columns, values = weights.indices[span], weights.data[span]
        places = np.flatnonzero(values >= _lower_bound(values))
        chosen = places if columns is None else columns[places]
        order = np.lexsort((chosen, -values[places]))[:_SHORTLIST]
        yield chosen[order], values[places[order]].astype(np.float64)


def _lower_bound(values: np.ndarray) -> float:
    """Return a positive value that leaves the largest weights, and not many more."""
    tiny = float(np.finfo(np.float32).tiny)
    groups = 4 * _SHORTLIST
    if len(values) < 2 * groups:
        return tiny
    # Each group's maximum is one weight. This is one quick pass, where partition is several.
    maxima = values[: len(values) // groups * groups].reshape(-1, groups).max(axis=0)
    bound = np.sort(maxima)[-_SHORTLIST]
    # Most of a small topic's words share its smoothing weight, which says nothing about it.
    smoothing = bound == maxima.min() and bound < values.max()
    return max(tiny, float(np.nextafter(bound, bound + 1) if smoothing else bound))


def _clipped(word: str) -> str:
    return word.encode(errors="replace")[:_WORD_BYTES].decode(errors="ignore")


def _members(assignments: np.ndarray, count: int) -> list[np.ndarray]:
    order = np.argsort(assignments, kind="stable")
    starts = np.searchsorted(assignments[order], np.arange(count + 1))
    return [order[starts[row] : starts[row + 1]] for row in range(count)]


def _sample(members: np.ndarray) -> tuple[int, ...]:
    size = min(_MEMBERS, len(members))
    steps = (2 * np.arange(size) + 1) * len(members) // (2 * max(size, 1))
    return tuple(members[steps].tolist())


def _digest(plain: object) -> int:
    return zlib.crc32(json.dumps(plain).encode())

"""Numbering the runs between white space, without making a Python string of each."""

from collections import defaultdict
from itertools import count, islice

import numpy as np

from topiclabel_plugins.common.arrays import ranges

_SLOT_BITS, _HASHED_BYTES = 19, 32
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)


class ChunkNumbers:
    """Gives each distinct chunk a number, in order of first appearance.

    A dictionary has the last word. In front of it stands an array of recent chunks' 64-bit hashes,
    which answers for most of any text at a third of the cost.
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._recent_hashes = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._recent_numbers = np.zeros(1 << _SLOT_BITS, np.int32)

    def read(self, text: str) -> tuple[np.ndarray, list[str]]:
        """Return the number of each chunk in a text, and the chunks that are new.

        Chunks end at spaces and control characters, except NUL. Half of a surrogate pair, which
        no file could hold, becomes "?".
        """
        encoded = f" {text}        ".encode(errors="replace")
        data = np.frombuffer(encoded, np.uint8)
        is_gap = data - np.uint8(1) < 32
        edges = np.flatnonzero(is_gap[1:] != is_gap[:-1]) + 1
        starts, sizes = edges[::2].copy(), edges[1::2] - edges[::2]
        hashes = _hashes(encoded, starts, sizes)
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers = self._recent_numbers.take(slots)

        missed = np.flatnonzero(self._recent_hashes.take(slots) != hashes)
        distinct, which = np.unique(hashes[missed], return_inverse=True)
        first = np.full(len(distinct), len(starts))
        np.minimum.at(first, which, missed)
        first.sort()
        letters = data[ranges(starts[first], sizes[first] + 1)]
        letters[np.cumsum(sizes[first] + 1) - 1] = ord(" ")
        chunks = letters.tobytes().decode().split(" ")[:-1]

        known = len(self._numbers)
        numbers[first] = np.fromiter(map(self._numbers.__getitem__, chunks), np.int32, len(chunks))
        numbers[missed] = numbers[first[np.argsort(hashes[first])]][which]
        # Where two chunks want one slot, both arrays must take the same one.
        _, winners = np.unique(slots[first], return_index=True)
        kept = first[winners]
        self._recent_hashes[slots[kept]], self._recent_numbers[slots[kept]] = (
            hashes[kept],
            numbers[kept],
        )
        return numbers, list(islice(reversed(self._numbers), len(self._numbers) - known))[::-1]


def _hashes(encoded: bytes, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    eights = np.ndarray(len(encoded) - 7, "<u8", encoded, strides=1)
    hashes = _mixed(
        (eights[starts] & _MASKS.take(sizes, mode="clip")) + (sizes.view(np.uint64) * _ODD)
    )
    longer = np.flatnonzero(sizes > 8)
    for done in range(8, _HASHED_BYTES, 8):
        more = eights[starts[longer] + done] & _MASKS.take(sizes[longer] - done, mode="clip")
        hashes[longer] = _mixed(hashes[longer] + more)
        longer = longer[sizes[longer] > done + 8]
    spans = zip(starts[longer].tolist(), sizes[longer].tolist(), strict=True)
    hashes[longer] = np.array([hash(encoded[at : at + size]) for at, size in spans], np.int64).view(
        np.uint64
    )
    return hashes


def _mixed(bits: np.ndarray) -> np.ndarray:
    bits ^= bits >> np.uint64(29)
    bits *= _ODD
    bits ^= bits >> np.uint64(32)
    return bits

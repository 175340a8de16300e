"""A corpus of any size whose words and phrases keep growing, as real text's do."""

from itertools import product

import numpy as np
from scipy import sparse

SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprtvz", "aeiou")]
FUNCTION_WORDS = ["the", "of", "and", "in", "a", "to", "is", "for", "with", "was", "that", "on"]
ENDINGS = ["", ",", "."]


def word(number):
    """Return a pronounceable word that no other number has."""
    parts = []
    while number or len(parts) < 3:
        number, digit = divmod(number, len(SYLLABLES))
        parts.append(SYLLABLES[digit])
    return "".join(parts)


def topics(count, words):
    """Return sparse φ and its vocabulary. Topic k has every `count`th word, with Zipf weights."""
    numbers = np.arange(words)
    weights = (1 + numbers // count) ** -1.3
    phi = sparse.csr_array((weights.astype(np.float32), (numbers % count, numbers)))
    return phi, [word(number) for number in range(words)]


def write(path, documents, length, count, seed=0):
    """Write one text a line. Ranks have no upper end, so new words never stop coming."""
    draw = np.random.default_rng(seed)
    sizes = 1 / np.arange(10, count + 10)
    with path.open("w") as file:
        for start in range(0, documents, step := max(1, 1_000_000 // length)):
            shape = (min(step, documents - start), length)
            main, other = (draw.choice(count, (shape[0], 1), p=sizes / sizes.sum()) for _ in "ab")
            ranks = draw.zipf(1.75, shape).clip(max=10**9) - 1
            # A word often brings its own partner, which makes phrases at every frequency.
            ranks[:, 1::2] = np.where(
                draw.random(shape) < 0.4, np.roll(ranks, 1, axis=1) + 1, ranks
            )[:, 1::2]
            numbers = ranks * count + np.where(draw.random(shape) < 0.75, main, other)
            function = draw.zipf(1.6, shape) % len(FUNCTION_WORDS)
            numbers = np.where(draw.random(shape) < 0.4, -function - 1, numbers)
            ending = draw.choice(3, shape, p=[0.86, 0.08, 0.06]) * (numbers >= 0)
            distinct, inverse = np.unique(numbers * 3 + ending, return_inverse=True)
            table = [
                (word(n // 3) if n >= 0 else FUNCTION_WORDS[(-(n // 3) - 2) % len(FUNCTION_WORDS)])
                + ENDINGS[n % 3]
                for n in distinct.tolist()
            ]
            rows = np.array(table, object)[inverse.reshape(shape)].tolist()
            file.writelines(" ".join(row).capitalize() + "\n" for row in rows)

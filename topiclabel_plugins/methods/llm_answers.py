"""Finding the label in a language model's answer, and checking it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import regex
from scipy import sparse

from topiclabel_plugins.candidates.given import locate
from topiclabel_plugins.common.arrays import binary, pairs
from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.spelling import sentence_case, spell_phrase, with_known_capitals
from topiclabel_plugins.corpus.tokens import is_unspaced
from topiclabel_plugins.methods.llm_prompts import Brief
from topiclabel_plugins.scenes.label_keys import Key, label_keys
from topiclabel_plugins.scenes.record import Scene

_MOST_WORDS, _MOST_CHARACTERS, _MOST_UNSPACED, _LONGEST_ANSWER = 6, 70, 20, 2000
_LIFT = 2.0
_THOUGHTS = regex.compile(r"^.*</think(?:ing)?>|<think(?:ing)?>.*", regex.DOTALL)
_MARKUP = regex.compile(r"</?\w+>|<\|\w+\|>|```\w*|\*+|`|__|[^\P{Cc}\n]|[\p{Cs}\u202a-\u202e]")
_LEAD_IN = regex.compile(
    r"^(?:[-•#>]+\s+|\d+[.)]\s+)?"
    r"(?:[^:：]{0,60}\b(?:label|topic|answer|title|name)\b[^:：]{0,30}[:：]\s*"
    r"|(?:the|a|this|my)\b.{0,40}\b(?:label|topic|answer)\b.{0,30}?\b(?:is|be)(?: about)?\s+)?",
    regex.IGNORECASE,
)
_QUOTED = regex.compile(r"""^["“„«「\[]+([^"“”»」\]]+)["“”»」\]]+(?!\s*(?:,|and|or)\s*["“„«])""")
_CHATTER = regex.compile(
    r"^(?:sure|certainly|okay|ok|of course)\W*$|[:：]$|^\W*$", regex.IGNORECASE
)
_NO_LABEL = regex.compile(
    r"^(?:i|i['’]\w+|sorry|as an ai)(?:[\s,]|$)|^(?:none|null|n/a|unknown|label|topic(?: \d+)?)$",
    regex.IGNORECASE,
)


def extract(answer: str) -> str:
    """Return an answer's label, less any thoughts, markup, lead-in and explanation."""
    text = _MARKUP.sub(" ", _THOUGHTS.sub("", answer)[:_LONGEST_ANSWER]).strip()
    with suppress(ValueError):
        if isinstance(record := json.loads(text), dict):
            named = [v for k, v in record.items() if regex.search("(?i)label|name|title", k)]
            text = next((v for v in [*named, *record.values()] if isinstance(v, str)), "")
            text = _MARKUP.sub(" ", text)
    for line in text.splitlines():
        line = _LEAD_IN.sub("", " ".join(line.split()), count=1)
        if quoted := _QUOTED.match(line):
            return quoted[1].strip(" .,")
        if not _CHATTER.search(line):
            line = regex.sub(r"^['‘](.+)['’]\.?$", r"\1", line).replace("_", " ")
            # The full stop of "U.S." is part of the label.
            return regex.sub(r"(?<!\b\p{Lu}\.\p{Lu})[\s.。!,;]+$", "", line)
    return ""


def malformed(label: str) -> str | None:
    """Say what keeps a text from being a label, whatever the topic."""
    if not any(map(str.isalnum, label)) or _NO_LABEL.search(label):
        return "had no label"
    if (
        len(label.split()) > _MOST_WORDS
        or len(label) > _MOST_CHARACTERS
        or sum(map(is_unspaced, label)) > _MOST_UNSPACED
        or regex.search(r"""\p{Ll}{3}[.!?] |[{}"<>]|://|\?$""", label)
    ):
        return "was not a short phrase"
    separators = len(regex.findall(r"[,;|、，]", label))
    if separators > 1 and not regex.search(r"[,;] ?[^,;]* [^,;]+ [^,;]+$|, (?:and|&) ", label):
        return "was a list of keywords"
    return None


def in_sentence_case(scene: Scene, labels: Iterable[str]) -> dict[str, str]:
    """Give labels the capitals that the texts use: models like Title Case, whatever is asked."""
    split = {label: regex.split(r"([ -])", label) for label in labels}
    runs = [
        *chain.from_iterable(parts[::2] for parts in split.values()),
        *("".join(p[i : i + 3]) for p in split.values() for i in range(0, len(p) - 2, 2)),
    ]
    usual = _usual_spellings(scene, [run for run in dict.fromkeys(runs) if run])

    def spelled(parts: list[str], place: int) -> str:
        word = parts[place]
        # "Union" keeps its capital where the texts write "Soviet Union".
        after = usual.get("".join(parts[place : place + 3]), [])[:1] if parts[place + 1 :] else []
        before = usual.get("".join(parts[place - 2 : place + 1]), [])[-1:] if place else []
        options = [*before, *after] or usual.get(word, [])[:1]
        known = max(options, key=lambda option: not option.islower(), default=None)
        if known is None:
            return word
        if known.lower() == word.lower() and (word.islower() or word.istitle() or word[4:]):
            return known
        return word.lower() if known.islower() and word.istitle() else word

    return {
        label: sentence_case(
            "".join(p if i % 2 else spelled(parts, i) for i, p in enumerate(parts))
        )
        for label, parts in split.items()
    }


def _usual_spellings(scene: Scene, runs: Sequence[str]) -> dict[str, list[str]]:
    """Return the words of each run as the texts write them or, failing that, as English does."""
    found, code = locate(scene, runs), scene.language.code
    trusted = scene.has_texts and scene.analysis.capitals.are_used
    usual = {}
    for run, (start, stop) in zip(runs, pairwise(found.edges.tolist()), strict=True):
        if trusted and stop > start:
            at = slice(start, stop)
            written = spell_phrase(scene.analysis, found.starts[at], found.lengths[at])
        elif code == "en" and run.lower() in (english.names() if " " in run else english.lexicon()):
            written = with_known_capitals(run.lower(), code)
        else:
            continue
        usual[run] = regex.split("[ -]", written)
    return usual


class Grounds:
    """Tells whether a label has anything to do with its topic."""

    def __init__(self, scene: Scene, briefs: Mapping[int, Brief]) -> None:
        self._scene, self._briefs = scene, briefs

    def support(self, topic: int, key: Key) -> bool:
        """Say whether a stem is among the topic's words, or is much commoner in its texts."""
        scene = self._scene
        own = [*(word for word, _ in scene.top_words(topic, 50)), *self._briefs[topic].phrases]
        stems = frozenset().union(*label_keys(scene, own).values())
        # Compounds and derived words share a part with the word that they come from.
        if any(a == b or _overlap(a, b) or _overlap(b, a) for a in key for b in stems):
            return True
        if not scene.has_texts:
            return False
        numbers, holders = self._texts_by_stem
        members = scene.texts_of(topic)[0]
        for stem in key & numbers.keys():
            texts = holders[[numbers[stem]]].indices
            inside = np.isin(texts, members).sum()
            rest = (len(texts) - inside) / max(1, len(scene.corpus) - len(members))
            if inside >= 1 + (len(members) > 20) and inside / len(members) >= _LIFT * rest:
                return True
        return False

    @cached_property
    def _texts_by_stem(self) -> tuple[dict[str, int], sparse.csr_array]:
        corpus = self._scene.corpus
        numbers: dict[str, int] = {}
        stems = self._scene.language.stems(corpus.words)
        of_word = np.array([numbers.setdefault(stem, len(numbers)) for stem in stems])
        shape = (len(numbers), len(corpus))
        return numbers, binary(pairs(of_word[corpus.word_ids], corpus.document_ids, shape))


def _overlap(part: str, whole: str) -> bool:
    long_enough = len(part) >= (2 if is_unspaced(part) else 5)
    return long_enough and (whole.startswith(part) or whole.endswith(part))

"""The phrases that could be printed as a label."""

from dataclasses import dataclass

import numpy as np

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.candidates.spans import Grammar, Moves, find_spans, frequent
from topiclabel_plugins.corpus.word_classes import Tag
from topiclabel_plugins.scenes.record import Scene

_COMMON, _PLURAL, _NAME = (Tag.NOUN,), (Tag.PLURAL,), (Tag.NAME,)
_ADJECTIVE, _GERUND = (Tag.ADJECTIVE,), (Tag.GERUND,)
_FIRST: Moves = {_COMMON: "noun", _PLURAL: "plural", _NAME: "name"}
_SECOND: Moves = {(Tag.NOUN, Tag.NAME): "second noun", _PLURAL: "end"}
_LINKS: Moves = {(Tag.LINK, Tag.GENITIVE, Tag.AND): "link"}


def _english(requests: bool) -> Grammar:
    """Noun phrases and, for short texts, "reset my passcode" and "card not working"."""
    verbs: Moves = {(Tag.VERB,): "verb"} if requests else {}
    outcomes: Moves = (
        {(Tag.OUTCOME,): "end", (Tag.NOT,): "not", (Tag.BE,): "is"} if requests else {}
    )
    return Grammar(
        {
            "start": {**_FIRST, _ADJECTIVE: "modifier", _GERUND: "gerund", **verbs},
            "modifier": {**_FIRST, _ADJECTIVE: "modifier", _GERUND: "gerund"},
            "gerund": {**_FIRST, _ADJECTIVE: "modifier"},
            "noun": {_COMMON: "noun", _PLURAL: "plural", _GERUND: "gerund", **_LINKS, **outcomes},
            "plural": {_COMMON: "noun", **_LINKS},
            "name": {**_FIRST, **_LINKS},
            "link": {**_SECOND, _ADJECTIVE: "second modifier"},
            "second modifier": {**_SECOND, _ADJECTIVE: "second modifier"},
            "second noun": _SECOND,
            "verb": {**_SECOND, _ADJECTIVE: "second modifier", (Tag.ARTICLE,): "article"},
            "article": {**_SECOND, _ADJECTIVE: "second modifier"},
            "is": {(Tag.OUTCOME,): "end", (Tag.NOT,): "not"},
            "not": {(Tag.OUTCOME,): "end"},
            "end": {},
        },
        ends=["noun", "plural", "name", "second noun", "end"],
        silent=["article", "is"],
    )


_NOUN = (Tag.NOUN, Tag.NAME)
_ADJECTIVE_FIRST = Grammar(
    {
        "start": {_NOUN: "noun", (Tag.ADJECTIVE,): "start"},
        "noun": {_NOUN: "noun", (Tag.LINK,): "link"},
        "link": {_NOUN: "second noun", (Tag.ADJECTIVE,): "link"},
        "second noun": {_NOUN: "second noun"},
    },
    ends=["noun", "second noun"],
)
_NOUN_FIRST = Grammar(
    {
        "start": {_NOUN: "noun"},
        "noun": {(*_NOUN, Tag.ADJECTIVE): "noun", (Tag.LINK,): "link"},
        "link": {_NOUN: "second noun", (Tag.ARTICLE,): "link"},
        "second noun": {(*_NOUN, Tag.ADJECTIVE): "second noun"},
    },
    ends=["noun", "second noun"],
)


@dataclass(frozen=True)
class Phrases:
    """Noun phrases and short requests of up to four words, with their inflections merged."""

    def candidates(self, scene: Scene) -> Candidates:
        """Return the phrases that recur and have a word of the model's."""
        analysis, code = scene.analysis, scene.language.code
        grammar = _english(scene.has_short_texts) if code == "en" else _ADJECTIVE_FIRST
        grammar = _NOUN_FIRST if code in ("es", "fr", "it", "pt") else grammar
        spans = find_spans(analysis.tags, scene.corpus.word_ids, analysis.lemma_keys, grammar, 4)
        least = 2 if scene.has_texts and len(scene.corpus.tokens) > 2000 else 1
        found = Candidates.grouped(scene, spans[frequent(spans.hashes, least)], least)
        return found.take(np.flatnonzero(np.diff(found.units.indptr)))

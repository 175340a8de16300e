"""Readable words for English tokens that were stemmed before they reached us."""

from dataclasses import replace

from topiclabel_plugins.common.arrays import best
from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.languages import Language
from topiclabel_plugins.corpus.record import Corpus, Kind


def unstemmed(corpus: Corpus, language: Language) -> Corpus:
    """Replace each stem by the everyday word that most likely gave it, if the tokens are stems."""
    if language.code != "en":
        return corpus
    tags = english.lexicon()

    common = [corpus.words[i] for i in best(corpus.word_counts.astype(float), 300)]
    if corpus.kind == "text" and {"the", "of"} & set(common[:50]):
        return corpus
    strange = [word for word in common if not english.is_known(word)]
    if len(strange) < 0.12 * len(common):
        return corpus

    counts = english.everyday_counts()
    # Later entries win: nouns and adjectives, which labels are made of, and then frequent words.
    words = sorted(
        (word for word in tags if word.isalpha() and word.islower()),
        key=lambda word: (tags[word] in ("NN", "JJ"), counts.get(word, 0), -len(word)),
    )
    tables = [
        dict(zip(language.stems(words, name), words, strict=True)) for name in language.stemmers
    ]
    table = max(tables, key=lambda found: sum(word in found for word in strange))
    if sum(word in table for word in strange) < 0.5 * len(strange):
        return corpus

    def restored(stem: str) -> str:
        word = table.get(stem, stem)
        return stem if word in corpus.word_index or counts.get(stem, 0) > 20 else word

    forms, words = (list(map(restored, old)) for old in (corpus.forms, corpus.words))
    kind: Kind = "bags" if corpus.kind == "bags" else "tokens"
    return replace(corpus, forms=forms, words=words, kind=kind, was_stemmed=True)

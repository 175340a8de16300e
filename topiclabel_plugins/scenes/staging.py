"""Bringing a model and its texts together as a scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Fitted, TokenLists
from topiclabel_adapters.registry import adapter_for
from topiclabel_adapters.topics import Topics, distributions
from topiclabel_plugins.common.arrays import best, largest, normalised, pairs
from topiclabel_plugins.common.limits import check_limit
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.corpus import order_checks
from topiclabel_plugins.corpus.languages import Language, detect
from topiclabel_plugins.corpus.reading import as_bags, read_bags, read_texts, read_token_lists
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.tokens import Cutter
from topiclabel_plugins.corpus.unstemming import unstemmed
from topiclabel_plugins.corpus.vocabulary import Tie, Vocabulary, without_removed, work_out_tie
from topiclabel_plugins.scenes import mixing
from topiclabel_plugins.scenes.clusters import (
    check_order,
    cluster_words,
    from_keywords,
    short_terms,
)
from topiclabel_plugins.scenes.record import Scene

Tokenizer = Callable[[str], Sequence[str]]


def read_model(model: Any) -> Fitted:
    """Return what a host's model, or ``Topics``, knows."""
    fitted = model.fitted() if isinstance(model, Topics) else model
    if not isinstance(fitted, Fitted):
        fitted = adapter_for(model).read(model)
    check_limit("topics", len(fitted.ids))
    check_limit("words in the vocabulary", len(fitted.vocab))
    return fitted


def host_of(model: Any) -> Any:
    """Return the model that labels are written to, or None if there is none."""
    if isinstance(model, Topics):
        return model.origin and model.origin.model
    return None if isinstance(model, Fitted) else model


def stage(
    fitted: Fitted,
    texts: Any = None,
    *,
    corpus: Any = None,
    language: str | None = None,
    tokenizer: Tokenizer | None = None,
    progress: Progress | None = None,
) -> Scene:
    """Read the texts, tie them to the model's words, and pair each with its own θ."""
    progress = progress or Progress()
    named = None if language is None else Language.named(language)
    tokenizer = tokenizer or fitted.tokenizer
    if fitted.clustering is not None:
        return _stage_clusters(fitted, texts, corpus, named, tokenizer, progress)

    cutter = Cutter(lambda: fitted.vocab, tokenizer)
    if texts is None and corpus is not None:
        # A generator can be read only once, and both its word order and its weights are needed.
        texts = corpus = list(corpus) if hasattr(corpus, "__next__") else corpus
    if corpus is not None:
        fitted = mixing.trained_on(fitted, as_bags(corpus, fitted.vocab, "corpus"))
    read = (
        _own_texts(fitted, cutter)
        if texts is None
        else read_texts(texts, fitted.vocab, cutter, progress)
    )
    if read is None:
        return _without_texts(fitted, named, cutter, progress)
    scene = _tied(fitted, read, named, cutter, tokenizer, progress)
    if texts is not None:
        _check_overlap(scene, "texts")
    return mixing.with_own_theta(scene, are_the_hosts=texts is None)


def stage_context(scene: Scene, context: Any, tokenizer: Tokenizer | None = None) -> Scene:
    """Return the scene's topics with another collection, whose θ is inferred."""
    fitted, cutter = scene.fitted, scene.cutter
    read = read_texts(context, fitted.vocab, cutter, scene.progress, "context")
    other = _tied(fitted, read, None, cutter, tokenizer or fitted.tokenizer, scene.progress)
    _check_overlap(other, "context")
    return other


def _own_texts(fitted: Fitted, cutter: Cutter) -> Corpus | None:
    if fitted.raw_texts is not None:
        return read_texts(fitted.raw_texts, fitted.vocab, cutter)
    if fitted.tokens is not None:
        return read_token_lists(fitted.tokens)
    return None if fitted.bags is None else read_bags(fitted.bags, fitted.vocab)


def _without_texts(
    fitted: Fitted, language: Language | None, cutter: Cutter, progress: Progress
) -> Scene:
    """Each topic's top words stand in as its one text."""
    assert fitted.phi is not None
    top = largest(fitted.phi, 20)
    read = read_token_lists(TokenLists(top.indices, top.indptr, fitted.vocab), "bags")
    scene = replace(_tied(fitted, read, language, cutter, None, progress), has_texts=False)
    own = np.arange(len(fitted.ids))
    return scene.with_theta(mixing.given(pairs(own, own, (len(own), len(own)))))


def _language_of(corpus: Corpus) -> Language:
    common = best(corpus.word_counts.astype(float), 600)
    return detect([corpus.words[word] for word in common], corpus.typical_counts[common])


def _tied(
    fitted: Fitted,
    corpus: Corpus,
    language: Language | None,
    cutter: Cutter,
    tokenizer: Tokenizer | None,
    progress: Progress,
    tie: Tie | None = None,
) -> Scene:
    assert fitted.phi is not None
    language = language or _language_of(corpus)
    if tie is None:
        corpus = unstemmed(corpus, language)
        tie = work_out_tie(Vocabulary(fitted.vocab), corpus, language, tokenizer)
    phi = tie.vocabulary.to_units(fitted.phi)
    if not tie.vocabulary.is_plain:
        phi = distributions(phi, "phi")
    tie = without_removed(tie, corpus, language, phi)
    rows, weights = np.arange(len(corpus)), np.ones(len(corpus))
    return Scene(
        fitted,
        phi,
        corpus,
        language,
        tie,
        cutter,
        mixing.inferred(fitted),
        False,
        rows,
        weights,
        True,
        progress,
    )


def _check_overlap(scene: Scene, name: str) -> None:
    corpus = scene.corpus
    if not len(corpus):
        raise ValueError(
            f"{name} is empty. If it is a generator or a file, it may have been read already: "
            "pass a fresh one."
        )
    common = best(np.where(corpus.word_counts > 0, corpus.word_counts, -np.inf), 2000)
    known = scene.tie.matrix([corpus.words[word] for word in common])
    if not any(
        scene.units[unit].isalnum() or len(scene.units[unit]) > 1 for unit in known.indices[:1000]
    ):
        theirs = [corpus.words[word] for word in common[:200] if corpus.words[word].isalnum()]
        raise ValueError(
            f"{name} and the model share no words: the model has words such as "
            f"{list(scene.fitted.vocab[:5])}, and {name} has {theirs[:5] or 'none'}. "
            "Pass the texts that the model was fitted on."
        )


def _stage_clusters(
    fitted: Fitted,
    texts: Any,
    corpus: Any,
    language: Language | None,
    tokenizer: Tokenizer | None,
    progress: Progress,
) -> Scene:
    """φ is each cluster's counts of the words that say something."""
    clustering = fitted.clustering
    assert clustering is not None
    cutter = Cutter(lambda: short_terms(clustering), tokenizer)
    texts = next((given for given in (texts, corpus, fitted.raw_texts) if given is not None), None)
    if texts is None:
        return _without_texts(from_keywords(fitted), language, cutter, progress)
    read = read_texts(texts, (), cutter, progress)
    led, is_certain = order_checks.place(read, clustering)
    language = language or _language_of(read)
    rows = np.flatnonzero(led >= 0)
    theta = pairs(rows, led[rows], (len(read), len(fitted.ids)))
    sums, done = sparse.csr_array((len(fitted.ids), len(read.words)), dtype=np.float32), 0
    for part in read.parts():
        sums += theta[done : done + len(part)].T.tocsr() @ part.word_matrix()
        done += len(part)
    kept = cluster_words(read, language, sums, clustering.stop_words)
    vocab = [read.words[word] for word in kept.tolist()]
    fitted = replace(fitted, vocab=vocab, phi=normalised(sums[:, kept]))
    scene = _tied(
        fitted, read, language, cutter, tokenizer, progress, Tie(Vocabulary(vocab), "plain", list)
    )
    if clustering.keywords and not is_certain:
        check_order(scene, clustering, led)
    return scene.with_theta(mixing.given(theta))

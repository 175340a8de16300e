"""From a scene to labels with their evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from topiclabel_adapters.base import TopicId
from topiclabel_plugins import __version__
from topiclabel_plugins.candidates.given import as_source, is_codebook
from topiclabel_plugins.candidates.record import Source
from topiclabel_plugins.common.arguments import check_choice, check_count
from topiclabel_plugins.common.arrays import largest
from topiclabel_plugins.evidence.coverage import gather
from topiclabel_plugins.evidence.weakness import weaknesses
from topiclabel_plugins.labels.records import Entry, Evidence, Provenance
from topiclabel_plugins.methods.base import Method, Request
from topiclabel_plugins.methods.registry import as_method, settings_of
from topiclabel_plugins.scenes.record import Scene
from topiclabel_plugins.selection import select


@dataclass(frozen=True)
class Plan:
    """How to label: the user's options, checked."""

    method: Method
    source: Source | None
    distinct: bool
    alternatives: int
    quotes: bool

    @classmethod
    def of(
        cls,
        method: Any = None,
        candidates: Any = None,
        distinct: bool | None = None,
        alternatives: int = 3,
        quotes: bool = True,
    ) -> "Plan":
        """Check the options of ``label_topics`` that say how to label."""
        check_choice("distinct", distinct, [None, True, False])
        check_choice("quotes", quotes, [True, False])
        check_count("alternatives", alternatives)
        method, source = as_method(method), None if candidates is None else as_source(candidates)
        if distinct is None:
            distinct = method.distinct and not is_codebook(source)
        return cls(method, source, distinct, alternatives, quotes)

    def provenance(self, scene: Scene, host: str | None = None) -> Provenance:
        """Return the record of how labels were made."""
        settings = settings_of(self.method) | {"distinct": self.distinct}
        if self.source is not None:
            settings["candidates"] = repr(self.source)
        documents = len(scene.corpus) if scene.has_texts else None
        return Provenance(
            self.method.name, settings, __version__, host, scene.language.code, documents
        )


def label_scene(
    scene: Scene,
    plan: Plan,
    *,
    topics: Sequence[int] | None = None,
    kept: Mapping[TopicId, Entry] | None = None,
    others: Mapping[TopicId, str] | None = None,
    context: Scene | None = None,
) -> list[Entry]:
    """Label the topics at some positions, or all. The entries have no fingerprints yet.

    Labels in ``kept`` stand, and only get fresh evidence. No new label repeats one of ``kept`` or
    ``others`` where labels are distinct. With ``context``, labels come from that collection.
    """
    ids, kept = scene.ids, kept or {}
    topics = range(len(ids)) if topics is None else topics
    settled = {**scene.fitted.fixed_labels, **{topic: entry.text for topic, entry in kept.items()}}
    standing = {**(others or {}), **settled}
    open_topics = [topic for topic in topics if ids[topic] not in settled]
    rankings = {}
    if open_topics:
        by_position = {p: standing[topic] for p, topic in enumerate(ids) if topic in standing}
        request = Request(
            context or scene, open_topics, plan.source, plan.alternatives, by_position, plan.quotes
        )
        ranked = plan.method.rank(replace(request, distinct=plan.distinct))
        has_words = scene.top.indptr[1:] > scene.top.indptr[:-1]
        ranked = {
            t: ranked[t] if has_words[t] else replace(ranked[t], choices=()) for t in open_topics
        }
        rankings = select(scene.sample, ranked, standing.values(), plan.distinct, plan.alternatives)

    texts = {t: rankings[t].choices[0].text if t in rankings else settled[ids[t]] for t in topics}
    sample = scene.sample
    real = {t: text for t, text in texts.items() if ids[t] not in scene.fitted.fixed_labels}
    evidence, top_terms = gather(sample, real, plan.quotes), _top_terms(sample)
    coverage = {topic: own.coverage for topic, own in evidence.items()}
    are_quoted = not (is_codebook(plan.source) or plan.method.name == "llm" or context)
    doubts = weaknesses(sample, real, coverage, are_quoted)
    entries = []
    for topic, text in texts.items():
        entry = kept.get(ids[topic]) or Entry(ids[topic], text)
        reason = None if entry.by_person else doubts.get(topic)
        if topic in rankings:
            entry = replace(entry, ranked=tuple(rankings[topic].choices))
            reason = rankings[topic].reason or reason
        runner_up = next(iter(entry.alternatives), None)
        found = replace(evidence.get(topic, Evidence()), runner_up=runner_up, reason=reason)
        share = round(float(sample.shares[topic]), 6) if scene.has_texts else None
        entries.append(replace(entry, evidence=found, share=share, top_words=top_terms[topic]))
    return entries


def _top_terms(scene: Scene) -> list[tuple[tuple[str, float], ...]]:
    """Return each topic's ten top terms, joined ones included, as the texts write them."""
    fitted = scene.fitted
    assert fitted.phi is not None
    top = scene.top if scene.tie.vocabulary.is_plain else largest(fitted.phi, 10)
    return [
        tuple(
            (scene.spell_term(fitted.vocab[top.indices[i]]), round(float(top.data[i]), 6))
            for i in range(start, min(stop, start + 10))
        )
        for start, stop in zip(top.indptr[:-1], top.indptr[1:], strict=True)
    ]

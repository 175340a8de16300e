"""Seeing a language model's prompts before any is sent."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.api.topics import label_topics
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.llm import LLM
from topiclabel_plugins.methods.llm_prompts import estimate_tokens


class Prompts(Mapping[TopicId, str]):
    """Each topic's first prompt, by its id."""

    def __init__(self, prompts: Mapping[TopicId, str]) -> None:
        self._prompts = dict(prompts)

    def __getitem__(self, topic: TopicId) -> str:
        return self._prompts[topic]

    def __iter__(self) -> Iterator[TopicId]:
        return iter(self._prompts)

    def __len__(self) -> int:
        return len(self._prompts)

    @property
    def tokens(self) -> int:
        """About how many tokens all the prompts have."""
        return sum(map(estimate_tokens, self.values()))

    def __repr__(self) -> str:
        return f"<Prompts: {len(self):,}, of about {self.tokens:,} tokens in all>"


@dataclass(frozen=True)
class _Rehearsal:
    """A method that goes as far as an ``LLM`` does before it asks."""

    llm: LLM
    prompts: dict[TopicId, str] = field(default_factory=dict)
    name: ClassVar[str] = LLM.name
    distinct: ClassVar[bool] = LLM.distinct

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        shortlist, facts = self.llm.prepare(request)
        self.prompts.update({request.scene.ids[t]: p for t, p in self.llm.prompts(facts).items()})
        return shortlist


def preview_prompts(
    model: Any, texts: Any = None, *, method: LLM | None = None, **options: Any
) -> Prompts:
    """Return the prompts that ``label_topics`` would send. Nothing is sent or written.

    Parameters
    ----------
    model, texts, **options
        As for ``label_topics``.
    method : LLM, optional
        Needed only for its ``prompt`` and ``language``.

    Returns
    -------
    Prompts
        A mapping from topic id to prompt, with an estimate of their length as ``.tokens``.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> topics = Topics([[2, 1]], ["space", "shuttle"])
    >>> llm = LLM("any-model", prompt="Name this: {words}")
    >>> preview_prompts(topics, ["The space shuttle flew."], method=llm)[0]
    'Name this: ["space", "shuttle"]'
    """
    if not isinstance(method, LLM | None):
        raise TypeError("Only a language model has prompts. Pass method=LLM(...), or leave it out.")
    rehearsal = _Rehearsal(method or LLM("any"))
    options["write"] = False
    label_topics(model, texts, method=rehearsal, **options)
    return Prompts(rehearsal.prompts)

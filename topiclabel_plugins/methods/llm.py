"""Labels written by a language model."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from topiclabel_adapters.notices import require, warn
from topiclabel_plugins.candidates.given import is_codebook
from topiclabel_plugins.common.arguments import check_count, check_number
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.codebooks import NO_NAME_FITS
from topiclabel_plugins.methods.key_phrases import KeyPhrases
from topiclabel_plugins.methods.llm_asking import Asker, Folder
from topiclabel_plugins.methods.llm_clients import Function, Server
from topiclabel_plugins.methods.llm_prompts import (
    PHRASES,
    Brief,
    Template,
    briefs,
    check_template,
    write_prompt,
)
from topiclabel_plugins.methods.llm_rounds import NONE_FITS, ask_in_rounds

_WHOLE_CODEBOOK, _SHORTLISTED_NAMES = 300, 40
_SERVER_WORKERS = 4
_PRIVATE = ("base_url", "api_key", "client", "options")


@dataclass(frozen=True, eq=False)
class LLM:
    """Asks a language model to name each topic, and checks its answers.

    A topic with no acceptable answer after three tries takes the default method's label, and is
    marked weak with the reason.

    Parameters
    ----------
    model : str or callable
        A model's name on an OpenAI-compatible server, or any ``prompt -> text`` function.
    base_url : str, optional
        The server's address, such as ``"http://localhost:11434/v1"``. By default, OpenAI's.
    api_key : str, optional
        ``OPENAI_API_KEY`` is read only when there is no ``base_url``.
    client : openai.OpenAI, optional
        A client of your own, such as ``AzureOpenAI``, in place of the address and key.
    options : dict, optional
        More arguments for each request, such as ``{"reasoning_effort": "low"}``.
    model_name : str, optional
        The model behind a function. Its answers are cached on disk under this name. With no name,
        they are kept only as long as this object, since one function can hide different models.
    prompt : str or callable, optional
        A template with any of ``{words}``, ``{phrases}``, ``{quotes}``, ``{neighbours}`` and
        ``{names}``, or a function of an object with those attributes.
    language : str, optional
        The language of the labels, such as ``"English"``, if it is not that of the texts.
    cache : bool or path, default True
        Keep answers in the user's cache folder, in this folder, or not at all.
    workers : int, optional
        Requests at a time: 4 for a server, and 1 for a function, which may not be thread-safe.
    timeout : float, optional
        Seconds to wait for one answer: 120 for a server, and no limit for a function.
    retries : int, default 2
        How often to repeat a request that timed out or failed in passing.

    Examples
    --------
    >>> from topiclabel_plugins import label_clusters
    >>> texts = ["The space shuttle flew.", "The space shuttle landed."]
    >>> label_clusters(texts, [0, 0], method=LLM(lambda prompt: 'Label: "Space Flight"'))[0]
    'Space flight'
    """

    model: str | Callable[[str], str]
    _: KW_ONLY
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    client: Any = field(default=None, repr=False)
    options: Mapping[str, Any] | None = field(default=None, repr=False)
    model_name: str | None = None
    prompt: Template | None = None
    language: str | None = None
    cache: bool | str | os.PathLike[str] = field(default=True, repr=False)
    workers: int | None = field(default=None, repr=False)
    timeout: float | None = field(default=None, repr=False)
    retries: int = field(default=2, repr=False)
    _answers: dict[str, str] = field(default_factory=dict, init=False, repr=False)
    _is_incomplete: bool = field(default=False, init=False, repr=False)
    name: ClassVar[str] = "llm"
    distinct: ClassVar[bool] = True

    def __post_init__(self) -> None:
        # No message here repeats a value: it could be a key in the wrong place.
        for name in ("base_url", "api_key", "model_name", "language"):
            if not isinstance(getattr(self, name), str | None):
                raise TypeError(f"{name} must be text.")
        if not isinstance(self.cache, bool | str | os.PathLike):
            raise TypeError("cache must be True, False or a folder.")
        if callable(self.model):
            self._check_function()
        else:
            self._check_server()
        check_template(self.prompt)
        check_count("retries", self.retries, 0)
        if self.workers is not None:
            check_count("workers", self.workers)
        if self.timeout is not None:
            check_number("timeout", self.timeout, 0.001)

    def _check_function(self) -> None:
        if given := [name for name in _PRIVATE if getattr(self, name) is not None]:
            raise ValueError(f"{given[0]} is for a server. Leave it out, or pass a model's name.")
        if not isinstance(self.cache, bool) and not self.model_name:
            raise ValueError(
                "A function's answers are cached under the name of the model behind it. "
                'Pass one: LLM(function, model_name="my-model", cache=folder).'
            )

    def _check_server(self) -> None:
        if not isinstance(self.model, str) or not self.model.strip() or "://" in self.model:
            raise ValueError(
                "model must be a model's name or a prompt -> text function. Pass a server's "
                "address as base_url, and a client as client."
            )
        if self.client is not None and (self.base_url or self.api_key):
            raise ValueError("A client has its own address and key. Pass it or them, not both.")
        if self.client is not None and not isinstance(self.client, require("openai", "llm").OpenAI):
            raise TypeError("client must be an openai.OpenAI. Wrap any other in a function.")
        if self.base_url is not None and urlsplit(self.base_url).scheme not in ("http", "https"):
            raise ValueError('base_url must be an address such as "http://localhost:11434/v1".')
        if not isinstance(self.options, Mapping | None):
            raise TypeError('options must be a dict, such as {"temperature": 0.2}.')
        if ours := {"model", "messages", "stream"} & set(self.options or ()):
            raise ValueError(f"options cannot set {min(ours)}. Leave it out.")

    def __repr__(self) -> str:
        # A function's own repr can show the key that is bound to it.
        return f"LLM({self.model!r})" if isinstance(self.model, str) else "LLM(<function>)"

    def __deepcopy__(self, memo: Any) -> "LLM":
        return self

    def __copy__(self) -> "LLM":
        return self

    def __getstate__(self) -> dict[str, Any]:
        # BERTopic pickles its representation model into the user's model file.
        private = [name for name in _PRIVATE if getattr(self, name) is not None]
        private += ["model"] if callable(self.model) else []
        blanks = {"_answers": {}, "_is_incomplete": self._is_incomplete or bool(private)}
        return vars(self) | dict.fromkeys(private) | blanks

    def prepare(self, request: Request) -> tuple[Mapping[int, Ranking], dict[int, Brief]]:
        """Return the default method's labels, and the facts for each topic's prompt."""
        depth = max(request.count, PHRASES if request.source is None else _SHORTLISTED_NAMES)
        shortlist = dict(KeyPhrases().rank(replace(request, count=depth)))
        names: dict[int, Sequence[str]] = {}
        if request.source is not None:
            names = {
                topic: [choice.text for choice in ranking.choices[:_SHORTLISTED_NAMES]]
                for topic, ranking in shortlist.items()
            }
        if request.source is not None and is_codebook(request.source):
            book = list(request.source.candidates(request.scene.sample).names.values())
            for topic, ranking in shortlist.items():
                if len(book) <= _WHOLE_CODEBOOK or not names[topic]:
                    names[topic] = book[:_WHOLE_CODEBOOK]
                if not ranking.choices:
                    shortlist[topic] = Ranking([Choice(book[0], 0.0)], NO_NAME_FITS)
        return shortlist, briefs(request, shortlist, names)

    def prompts(self, facts: Mapping[int, Brief]) -> dict[int, str]:
        """Return each topic's first prompt."""
        return {t: write_prompt(brief, self.prompt, self.language) for t, brief in facts.items()}

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic: the model's answer, then the default method's labels."""
        asker = self._asker(request)
        shortlist, facts = self.prepare(request)
        outcomes = ask_in_rounds(request, facts, self.prompts(facts), asker, bool(self.language))
        # An answer outranks every phrase, so that no topic that fell back can take it away.
        top = 1 + max((r.choices[0].score for r in shortlist.values() if r.choices), default=0)
        rankings, faults = dict(shortlist), []
        for topic, outcome in outcomes.items():
            ours = shortlist[topic]
            if outcome.label is not None:
                # A fluent label does not give a topic a theme, so the doubts about it stand.
                reason = ours.reason if request.source is None else None
                rankings[topic] = Ranking([Choice(outcome.label, top), *ours.choices], reason)
            elif outcome.fault == NONE_FITS:
                rankings[topic] = replace(ours, reason=NO_NAME_FITS)
            else:
                reason = f"fell back to the default method: the language model {outcome.fault}"
                rankings[topic] = replace(ours, reason=reason)
                faults.append(outcome.fault)
        if faults:
            warn(
                f"{len(faults)} of {len(outcomes)} topics fell back to the default method's label, "
                f"and are marked weak. For the first, the language model {faults[0]}."
            )
        return rankings

    def _asker(self, request: Request) -> Asker:
        if self._is_incomplete:
            raise ValueError(
                "This LLM was loaded from a pickle, which never holds a key, an address or a "
                "function. Make it again with LLM(...)."
            )
        client: Server | Function
        if callable(self.model):
            client, workers = Function(self.model, self.model_name, self.timeout, self.retries), 1
        else:
            key = self.api_key and self.api_key.strip()
            where = (self.model, self.base_url, key, self.client)
            client = Server(*where, self.options or {}, self.timeout, self.retries)
            workers = _SERVER_WORKERS
        return Asker(client, self._cache(), self.workers or workers, request.scene.progress)

    def _cache(self) -> Folder | dict[str, str]:
        if self.cache is False:
            return {}
        if self.cache is not True:
            return Folder(Path(self.cache).expanduser())
        if callable(self.model) and not self.model_name:
            return self._answers
        return Folder(require("platformdirs", "llm").user_cache_path("topiclabel") / "answers")

"""Sending one prompt: to an OpenAI-compatible server, or to the user's function."""

import json
import os
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from topiclabel_adapters.notices import require

_ROOM_FOR_A_LABEL, _ROOM_TO_THINK = 40, 4096
_SERVER_TIMEOUT = 120.0


class NoAnswer(Exception):
    """A prompt got no answer, even when sent again, but others may. The message holds no secret."""


class Server:
    """An OpenAI-compatible server. Nothing is imported or contacted before the first prompt."""

    def __init__(
        self,
        model: str,
        base_url: str | None,
        api_key: str | None,
        client: Any,
        options: Mapping[str, Any],
        timeout: float | None,
        retries: int,
    ) -> None:
        self._model, self._key, self._given = model, api_key, client
        self._named_url, self._options = base_url, options
        url = base_url or getattr(client, "base_url", None) or os.environ.get("OPENAI_BASE_URL")
        self._url = urlsplit(str(url or ""))
        self._limits = {"timeout": timeout or _SERVER_TIMEOUT, "max_retries": retries}
        self._refused: set[str] = set()
        self._room = _ROOM_FOR_A_LABEL

    @property
    def identity(self) -> list[Any]:
        """All that decides an answer, besides the prompt."""
        host = self._url.netloc.rpartition("@")[2]
        return [host, self._url.path.rstrip("/"), self._model, dict(self._options)]

    @cached_property
    def _client(self) -> Any:
        openai = require("openai", "llm")
        if self._given is not None:
            return self._given.with_options(**self._limits)
        if self._named_url is None:
            if not (self._key or os.environ.get("OPENAI_API_KEY")):
                raise ValueError(
                    "There is no key for OpenAI. Set OPENAI_API_KEY or pass api_key. For another "
                    'server, pass its address: LLM(model, base_url="http://localhost:11434/v1").'
                )
            return openai.OpenAI(api_key=self._key, **self._limits)
        # The client would send OpenAI's key and account from the environment to any address.
        withheld = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project"], openai.Omit())
        return openai.OpenAI(
            base_url=self._url._replace(query="").geturl(),
            default_query=dict(parse_qsl(self._url.query)),
            api_key=self._key or "none",
            default_headers=withheld,
            **self._limits,
        )

    def __call__(self, prompt: str) -> str:
        room = self._room
        text, was_cut = self._complete(prompt, room)
        is_thinking = not text.strip() or text.count("<think>") > text.count("</think>")
        if was_cut and is_thinking and room < _ROOM_TO_THINK:
            self._room = _ROOM_TO_THINK
            return self(prompt)
        return text

    def _complete(self, prompt: str, room: int) -> tuple[str, bool]:
        openai = require("openai", "llm")
        usual = {"temperature": 0, "max_tokens": room}
        if "max_completion_tokens" in self._options:
            del usual["max_tokens"]
        ours = {k: v for k, v in usual.items() if k not in self._refused and k not in self._options}
        try:
            reply = self._client.chat.completions.create(
                model=self._model,
                messages=[{"role": "user", "content": prompt}],
                **ours,
                **self._options,
            )
        except openai.APITimeoutError:
            raise NoAnswer("the server timed out") from None
        except openai.APIConnectionError:
            raise NoAnswer("the server could not be reached") from None
        except openai.APIStatusError as error:
            if error.status_code >= 500 or error.status_code in (408, 409):
                raise NoAnswer(f"the server failed with status {error.status_code}") from None
            if error.code == "content_filter":
                return "", False
            # Reasoning models take neither of our settings.
            if error.status_code == 400 and (named := {k for k in ours if k in str(error)}):
                self._refused |= named
                return self._complete(prompt, room)
            raise self._without_secrets(error) from None
        except json.JSONDecodeError:
            reply = None
        try:
            choice = reply.choices[0]
            return str(choice.message.content or ""), choice.finish_reason == "length"
        except (AttributeError, IndexError, TypeError):
            raise NoAnswer("the server's reply was no chat completion") from None

    def _without_secrets(self, error: Any) -> Any:
        """Blank out the credentials that a server repeats in its complaint."""
        url = self._url
        secrets = [self._client.api_key, unquote(url.password or url.username or "")]
        secrets += [value for _, value in parse_qsl(url.query)]

        def blanked(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: blanked(item) for name, item in value.items()}
            if isinstance(value, list):
                return list(map(blanked, value))
            for secret in secrets:
                if isinstance(value, str) and len(secret or "") > 4:
                    value = value.replace(secret, "***")
            return value

        error.message, error.body = blanked(error.message), blanked(error.body)
        error.args, error.__context__ = (error.message,), None
        return error


class Function:
    """The user's ``prompt -> text`` function, retried after a time-out or a lost connection."""

    def __init__(
        self, ask: Callable[[str], Any], name: str | None, timeout: float | None, retries: int
    ) -> None:
        self._ask, self._timeout, self._retries = ask, timeout, retries
        self.identity: list[Any] = [name]

    def __call__(self, prompt: str) -> str:
        for attempt in range(self._retries + 1):
            time.sleep(min(8, 0.25 * (2**attempt - 1)))
            with suppress(TimeoutError, ConnectionError):
                answer = self._ask(prompt) if self._timeout is None else self._in_time(prompt)
                if not isinstance(answer, str | None):
                    raise TypeError(
                        f"The function given to LLM returned {type(answer).__name__}. "
                        "Make it return the answer's text."
                    )
                return answer or ""
        raise NoAnswer("the function timed out or lost its connection")

    def _in_time(self, prompt: str) -> Any:
        result: Future[Any] = Future()

        def work() -> None:
            try:
                result.set_result(self._ask(prompt))
            except BaseException as error:
                result.set_exception(error)

        # A call cannot be stopped, only left behind; as a daemon it does not hold up the exit.
        threading.Thread(target=work, daemon=True).start()
        if wait([result], self._timeout).not_done:
            raise TimeoutError
        return result.result()

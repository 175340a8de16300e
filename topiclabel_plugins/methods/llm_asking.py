"""Asking many prompts side by side, and never the same one twice."""

import hashlib
import json
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from pathlib import Path
from threading import Event

from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.labels.atomic import write_atomically
from topiclabel_plugins.methods.llm_clients import Function, NoAnswer, Server

_FAILURES_IN_A_ROW = 3


class Folder:
    """Answers on disk, a file for each, named by a hash. No prompt is stored."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise type(error)(
                f"Cannot keep answers in {path}: {error.strerror}. "
                "Pass another folder as cache, or cache=False."
            ) from error

    def get(self, key: str) -> str | None:
        """Return a stored answer. A file that is missing or damaged has none."""
        try:
            answer = json.loads((self._path / f"{key}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return answer if isinstance(answer, str) else None

    def __setitem__(self, key: str, answer: str) -> None:
        write_atomically(self._path / f"{key}.json", json.dumps(answer).encode())


class Asker:
    """Gets answers from a cache or else from a client, and stores each as soon as it arrives."""

    def __init__(
        self,
        client: Server | Function,
        cache: Folder | dict[str, str],
        workers: int,
        progress: Progress,
    ) -> None:
        self._client, self._cache, self._workers, self._progress = client, cache, workers, progress
        self._has_answered, self._failures = False, 0

    def __call__(self, prompts: Mapping[int, str], stage: str) -> dict[int, str | NoAnswer]:
        """Answer each topic's prompt. Raise ConnectionError if the client has stopped answering."""
        answers: dict[str, str | NoAnswer] = {}
        for prompt in prompts.values():
            if (known := self._cache.get(self._key(prompt))) is not None:
                answers[prompt], self._has_answered = known, True
        new = [prompt for prompt in dict.fromkeys(prompts.values()) if prompt not in answers]
        stop = Event()

        def ask(prompt: str) -> tuple[str, str | NoAnswer]:
            try:
                if stop.is_set():
                    raise NoAnswer("it was not asked")
                self._cache[self._key(prompt)] = answer = self._client(prompt)
            except NoAnswer as failure:
                return prompt, failure
            except BaseException:
                stop.set()
                raise
            return prompt, answer

        with closing(_as_they_come(ask, new, self._workers)) as arrivals:
            for prompt, answer in arrivals:
                answers[prompt] = answer
                self._progress.advance(stage, 1, len(new))
                if not isinstance(answer, NoAnswer):
                    self._has_answered, self._failures = True, 0
                elif not stop.is_set():
                    self._count(answer, len(new))
        return {topic: answers[prompt] for topic, prompt in prompts.items()}

    def _count(self, failure: NoAnswer, asked: int) -> None:
        self._failures += 1
        # Requests that run side by side also fail side by side, which proves little.
        patience = _FAILURES_IN_A_ROW + self._workers - 1
        if self._failures >= (patience if self._has_answered else min(patience, asked)):
            raise ConnectionError(
                f"The language model is not answering: {failure}. Check that it is running and "
                "that base_url is right (it usually ends in /v1), or raise timeout. Answers that "
                "were cached will not be asked for again."
            )

    def _key(self, prompt: str) -> str:
        described = json.dumps([*self._client.identity, prompt], sort_keys=True, default=repr)
        return hashlib.sha256(described.encode()).hexdigest()


def _as_they_come(
    ask: Callable[[str], tuple[str, str | NoAnswer]], prompts: list[str], workers: int
) -> Generator[tuple[str, str | NoAnswer], None, None]:
    if workers == 1:
        yield from map(ask, prompts)
        return
    # The first goes alone, so that a wrong key or model name costs one request.
    yield from map(ask, prompts[:1])
    pool = ThreadPoolExecutor(workers)
    try:
        for done in as_completed([pool.submit(ask, prompt) for prompt in prompts[1:]]):
            yield done.result()
    except Exception:
        # Answers on their way are paid for, so they are cached before the error is passed on.
        pool.shutdown(cancel_futures=True)
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

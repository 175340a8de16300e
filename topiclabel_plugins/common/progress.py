"""A progress bar for long work."""

import sys
import time
from typing import Any

_PATIENCE = 2.0


class Progress:
    """Shows one bar once work has gone on for a while.

    With ``show=None`` it appears only in terminals and notebooks; True shows it at once, anywhere.
    """

    def __init__(self, show: bool | None = False) -> None:
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._show = watched if show is None else show
        self._due = time.monotonic() + (0 if show else _PATIENCE)
        self._bar: Any = None
        self._stage, self._done = "", 0

    def advance(self, stage: str, steps: int, total: int | None = None) -> None:
        """Count finished steps. A new ``stage`` starts from nothing."""
        if stage != self._stage:
            self.close()
            self._stage, self._done = stage, 0
        self._done += steps
        if self._bar is not None:
            self._bar.update(steps)
        elif self._show and time.monotonic() >= self._due:
            from tqdm import tqdm

            self._bar = tqdm(desc=stage, total=total, initial=self._done, leave=False)

    def close(self) -> None:
        """Take the bar away."""
        if self._bar is not None:
            self._bar.close()
            self._bar = None

"""The library's warning, and the error for a missing extra."""

import importlib
import inspect
import warnings
from types import ModuleType


class LabelWarning(RuntimeWarning):
    """Something about the labels that the user should know.

    A RuntimeWarning, because importing BERTopic silences UserWarning for the whole process.
    """


def warn(message: str) -> None:
    """Issue a LabelWarning that points at the user's own line."""
    frame, level = inspect.currentframe(), 1
    inside = ("topiclabel_plugins.", "topiclabel_adapters.", "contextlib")
    while frame is not None and frame.f_globals.get("__name__", "").startswith(inside):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, LabelWarning, stacklevel=level)


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {error.name}, which is not installed. "
            f'Install it with: pip install "topiclabel-plugins[{extra}]"'
        ) from error

"""The library's warning, and the error for a missing extra."""

import importlib
from types import ModuleType


class LabelWarning(RuntimeWarning):
    """Something about the labels that the user should know.

    A RuntimeWarning, because importing BERTopic silences UserWarning for the whole process.
    """


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {error.name}, which is not installed. "
            f'Install it with: pip install "topiclabel-plugins[{extra}]"'
        ) from error

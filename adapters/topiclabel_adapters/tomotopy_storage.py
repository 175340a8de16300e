"""Keeping labels on a tomotopy model, whose file holds no attribute but ``init_params``."""

import ctypes
from typing import Any

from topiclabel_adapters.attributes import RECORD, SHOWN, as_shown, put
from topiclabel_adapters.base import Stored
from topiclabel_adapters.notices import warn

# summary() lets a function of this name print the entry of init_params that it is named for.
_RECORD_PRINTER = f"_summary_initial_params_info_{RECORD}"


class _Params(dict[str, Any]):
    """``init_params`` that follows ``model.topic_labels``, and is saved as a plain dict.

    Sharing one dict would do for edits in place, but a person may also assign a new one.
    It holds the model's attributes and not the model: a weak reference to that kills the process,
    and a strong one would keep it in memory for ever.
    """

    def __init__(self, params: dict[str, Any], attributes: dict[str, Any]) -> None:
        super().__init__(params)
        self._attributes = attributes

    def items(self) -> Any:
        if SHOWN in self._attributes:
            self[SHOWN] = self._attributes[SHOWN]
        else:
            self.pop(SHOWN, None)
        return super().items()

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (list(self.items()),)


def load(model: Any) -> Stored:
    """Return the labels that are on the model, or that were saved with it."""
    params = dict(getattr(model, "init_params", {}).items())
    shown = as_shown(params.get(SHOWN)) | as_shown(getattr(model, SHOWN, None))
    return Stored(shown, params.get(RECORD))


def store(model: Any, labels: Stored) -> None:
    """Replace the labels on the model."""
    try:
        attributes = _attributes(model)
    except AttributeError:
        if labels.shown:
            warn(
                "The labels were not written to the model: before version 0.14, a tomotopy model "
                "has no place for them. Keep them with labels.save(path), or upgrade tomotopy."
            )
        return
    # A model made by copy() or convert_to_lda() has no init_params.
    params = dict(attributes.get("init_params", {}))
    put(params, labels)
    if SHOWN in params:
        attributes[SHOWN] = params[SHOWN]
        attributes[_RECORD_PRINTER] = _print_nothing
        attributes["init_params"] = _Params(params, attributes)
    else:
        attributes.pop(SHOWN, None)
        attributes.pop(_RECORD_PRINTER, None)
        attributes["init_params"] = params


def _attributes(model: Any) -> dict[str, Any]:
    """Do as ``vars`` does. The models have a dict of attributes, but no ``__dict__`` to name it."""
    signature = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.c_void_p)
    return signature(("PyObject_GenericGetDict", ctypes.pythonapi))(model, None)


def _print_nothing(value: object, file: object) -> None:
    """Keep our record, which is long and of no use to a reader, out of ``summary()``."""

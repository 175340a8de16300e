"""Checks on arguments, so that all such errors read alike."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not one of the choices."""
    if not any(
        value is choice or (type(value) is type(choice) and value == choice) for choice in choices
    ):
        raise ValueError(
            f"{name}={value!r} is not allowed. Pass one of: {', '.join(map(repr, choices))}."
        )


def check_count(name: str, value: Any, least: int = 1) -> None:
    """Refuse what is not a whole number of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name}={value!r} is not allowed. Pass a whole number from {least} up.")


def check_number(name: str, value: Any, low: float = 0, high: float = float("inf")) -> None:
    """Refuse what is not a finite number from ``low`` to ``high``."""
    if not isinstance(value, Real) or not low <= float(value) <= high or value == float("inf"):
        limit = "up" if high == float("inf") else f"to {high}"
        raise ValueError(f"{name}={value!r} is not allowed. Pass a number from {low} {limit}.")

"""Filling the HTML templates. Whatever a template is given stays text unless it says otherwise."""

import os
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2


def asset(name: str) -> str:
    """Return the text of a file in the templates folder."""
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")


def render(template: str, **values: Any) -> str:
    """Fill a template."""
    return _environment().get_template(template).render(values)


def page_path(path: str | os.PathLike[str]) -> Path:
    """Refuse a name that is not a web page's, so that no slip replaces a file of labels."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f'{path} is not the name of a web page. Give one like "topics.html".')
    return Path(path)


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

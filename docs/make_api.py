"""Write api.md from the docstrings. A test checks that it is up to date."""

import inspect
import re
from pathlib import Path

import topiclabel_plugins
from topiclabel_plugins import evaluation, testing
from topiclabel_plugins.display import plots
from topiclabel_plugins.integrations import pyldavis, tomotopy_viewer
from topiclabel_plugins.labels.changes import Changes
from topiclabel_plugins.labels.records import Choice, Entry, Evidence, Quote

RESULTS = [Choice, Evidence, Quote, Entry, Changes]
WITH_METHODS = ("TopicLabels", "TopicTree")


def signature(thing):
    try:
        parameters = inspect.signature(thing).parameters.values()
    except ValueError:
        return ""
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def section(name, thing, level="###"):
    """Return one name's docstring as Markdown, without its examples, which the guides have."""
    text = re.sub(r"\n+Examples\n-+\n.*", "", inspect.getdoc(thing), flags=re.DOTALL)
    summary, *parts = re.split(r"\n+(\w[\w ]*)\n-{3,}\n", text.replace("``", "`"))
    lines = [f"{level} {name}", "", f"`{name}{signature(thing)}`", "", summary]
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        lines += ["", f"{title}:", ""]
        for item in re.split(r"\n(?=\S)", body.strip()):
            head, _, rest = item.partition("\n")
            lines.append(f"- `{head}`: {' '.join(rest.split())}" if rest else f"- {head}")
    for member, value in vars(thing).items() if name in WITH_METHODS else ():
        if inspect.isfunction(value) and not member.startswith("_"):
            lines += ["", section(f"{name}.{member}", value, "####")]
    return "\n".join(lines)


def public(module):
    if module is topiclabel_plugins:
        return [*module.__all__, "TopicLabeler"]
    own = inspect.getmembers(module, inspect.isfunction)
    defined = [name for name, f in own if f.__module__ == module.__name__ and name[0] != "_"]
    return getattr(module, "__all__", [name for name in defined if getattr(module, name).__doc__])


def page():
    parts = ["# API", "Made from the docstrings by `python docs/make_api.py`."]
    for module in (topiclabel_plugins, evaluation, plots, pyldavis, tomotopy_viewer, testing):
        parts.append(f"## {module.__name__}")
        names = sorted(
            public(module), key=lambda n: (not n.startswith("label_"), n[0].isupper(), n)
        )
        parts += [section(name, getattr(module, name)) for name in names]
    parts += ["## Parts of a result", *(section(kind.__name__, kind) for kind in RESULTS)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(page(), encoding="utf-8")

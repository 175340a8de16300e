import re
import subprocess
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from display.samples import CONTROLS, MARKUP, SCRIPTS, entry, named, ordinary
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from topiclabel_plugins import TopicLabels, __version__
from topiclabel_plugins.labels.records import Entry, Fingerprint, Provenance


def test_print_shows_id_label_share_words_and_marks(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    assert str(ordinary()).splitlines() == [
        "Topic  Label          Share  Top words",
        "    0  Cricket        20.0%  wicket, café, bat",
        "    1  Year (?)       30.0%  year0, year1, year2, year3",
        "    2  Bushfires (*)  50.0%  bushfires0, bushfires1, bushfires2",
        "",
        "(?) Weak label: check it before use.",
        "(*) Set by a person.",
    ]


def test_print_lines_up_wide_and_combining_characters():
    lines = str(TopicLabels([entry(0, "神经网络"), entry(1, "Cafe\u0301")])).splitlines()
    assert lines[1].startswith("    0  神经网络  10.0%")
    assert lines[2].startswith("    1  Cafe\u0301      10.0%")


def test_print_leaves_out_empty_columns_and_mentions_unplaced_labels():
    labels = TopicLabels([Entry("a", "Tax")], unplaced=[Entry(4, "Gone")])
    assert str(labels).splitlines() == [
        "Topic  Label",
        "    a  Tax",
        "",
        '1 earlier label found no topic (kept in .unplaced): "Gone"',
    ]
    assert "Gone" in labels._repr_html_()
    assert str(TopicLabels([])) == "No topics."


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(min_size=1))
def test_no_text_steers_the_terminal_or_adds_a_line(text):
    labels = named([text + CONTROLS])
    printed = str(labels)
    assert len(printed.splitlines()) == 4
    for output in printed, labels.to_markdown(), labels.to_latex(), labels.to_paragraph():
        assert not {unicodedata.category(c) for c in output if c != "\n"} & {"Cc", "Cs"}
        assert "\u202e" not in output


def markdown_labels(labels):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(labels.to_markdown())
    cells = [tokens[n + 1].children for n, token in enumerate(tokens) if token.type == "td_open"]
    assert {part.type for cell in cells for part in cell} == {"text"}
    return ["".join(part.content for part in cell) for cell in cells[1::4]]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(MARKUP + SCRIPTS) | st.text("a|\\*_`[]()<>&#;!~$-:", min_size=1))
def test_markdown_renders_each_label_as_written(text):
    assert markdown_labels(named([text])) == [text]


def test_markdown_marks_labels():
    assert markdown_labels(ordinary()) == ["Cricket", "Year†", "Bushfires‡"]


def test_notebook_table_shows_markup_as_text(visit, tmp_path):
    path = tmp_path / "cell.html"
    path.write_text("<meta charset=utf-8>" + named(MARKUP + SCRIPTS)._repr_html_(), "utf-8")
    page = visit(path)
    assert page.locator("strong").all_text_contents() == MARKUP + SCRIPTS
    assert page.evaluate("window.ran") is None


def typeset(engine, table, folder, preamble=""):
    """Compile with just the packages that the table's first line names. Return the PDF's text."""
    packages = table.splitlines()[0].removeprefix("% Needs ")
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}{packages}{preamble}\begin{{document}}"
        f"\n{table}\\end{{document}}",
        "utf-8",
    )
    command = [engine, "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]
    command = ["pdftotext", "-raw", "paper.pdf", "-"]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8")


@pytest.mark.parametrize("engine", ["pdflatex", "lualatex", "xelatex"])
@pytest.mark.needs("pdflatex", "lualatex", "xelatex", "pdftotext")
def test_latex_compiles_with_any_label(engine, tmp_path):
    # Every character that pdfLaTeX may know, in some font encoding or other, and many besides.
    codes = [*range(0x530), *range(0x1E00, 0x2800), *range(0xFB00, 0xFB10), 0xFEFF, 0xFFFF]
    every = ["".join(map(chr, codes[n : n + 12])) + "x" for n in range(0, len(codes), 12)]
    texts = MARKUP + SCRIPTS + [CONTROLS, *every, "Last of all"]
    labels = TopicLabels(
        entry(f"[{n}]" if n % 2 else f"*{n}", text, words=[text]) for n, text in enumerate(texts)
    )
    printed = typeset(engine, labels.to_latex(), tmp_path)
    assert printed.count("Topic Label Share Top words") == printed.count("\f") > 1
    assert "Last of all" in printed
    assert "C++ --" in printed


@pytest.mark.needs("pdflatex", "lualatex", "xelatex", "pdftotext")
def test_latex_prints_labels_as_written(tmp_path):
    texts = [r"$5 50% #1 a_b", r"^ ~ \end {", '<a> | "b" R&D', "Łódź «Þór»", "--- ?` !`"]
    labels = TopicLabels(Entry(n, text) for n, text in enumerate(texts))
    preamble = r"\usepackage[T1]{fontenc}\usepackage{lmodern}\twocolumn"
    printed = typeset("pdflatex", labels.to_latex(), tmp_path, preamble)
    assert printed.splitlines()[1:6] == [f"{n} {text}" for n, text in enumerate(texts)]


@pytest.mark.needs("pdflatex", "lualatex", "xelatex", "pdftotext")
def test_latex_fits_the_page_and_warns_of_what_pdflatex_lacks(tmp_path):
    printed = typeset("pdflatex", ordinary().rename({0: "网"}).to_latex(), tmp_path)
    log = (tmp_path / "paper.log").read_text("utf-8", "replace")
    assert "needs LuaLaTeX" in log
    assert "Overfull" not in log
    assert "Set by a person" in printed


@pytest.mark.needs("pdflatex", "lualatex", "xelatex", "pdftotext")
def test_latex_tables_of_real_length_lose_no_row(tmp_path):
    for count in 10, 11:
        table = TopicLabels(entry(n, "Parliament") for n in range(count)).to_latex()
        assert typeset("pdflatex", table, tmp_path).count("parliament9") == count
        assert "Overfull" not in (tmp_path / "paper.log").read_text("utf-8", "replace")


@pytest.mark.parametrize(
    ("share", "shown"), [(0, "0.0%"), (1e-6, "<0.01%"), (0.0003, "0.03%"), (1, "100.0%")]
)
def test_a_small_share_is_not_rounded_to_none(share, shown):
    assert str(TopicLabels([Entry(0, "Tax", share=share)])).split()[-1] == shown


def test_paragraph_gives_settings_version_people_and_references():
    text, heading, paper, software = ordinary().to_paragraph().split("\n\n")
    for fact in "3 topics", "300 documents", "version 1.2", "mu = 0.7", "(Mei et al., 2007)":
        assert fact in text
    assert "A person set 1 of the 3 labels" in text
    assert heading == "References"
    assert "10.1145/1281192.1281246" in paper
    assert "Version 1.2" in software


@pytest.mark.parametrize(
    ("method", "cited"),
    [("zero-order", ["Mei"]), ("key-phrases", []), ("llm", []), ("a-plug-in", [])]
    + [(name, ["Kou"]) for name in ("cbow", "skip-gram", "word-vectors", "letter-trigrams")],
)
def test_paragraph_cites_only_the_method_used(method, cited):
    text = TopicLabels([Entry(0, "Tax")], Provenance(method)).to_paragraph()
    assert method in text
    assert re.findall(r"(\w+) et al\.", text) == cited


def test_paragraph_counts_no_outliers_and_lists_no_codebook():
    pool = replace(entry(-1, "Outliers"), fingerprint=Fingerprint(pool=True))
    made = Provenance("key-phrases", {"candidates": [f"Code {n}" for n in range(500)]})
    text = TopicLabels([pool, entry(0, "Tax")], made).to_paragraph()
    assert "labelled 1 topic " in text
    assert "candidates = 500 items" in text


def test_citation_file_agrees_with_the_library():
    cff = yaml.safe_load((Path(__file__).parents[2] / "CITATION.cff").read_text("utf-8"))
    assert cff["version"] == __version__
    for method, paper in zip(["first-order", "cbow"], cff["references"], strict=True):
        text = TopicLabels([], Provenance(method)).to_paragraph()
        assert paper["doi"] in text
        assert paper["title"] in text

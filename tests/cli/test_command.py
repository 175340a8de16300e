import os
import pickle
import subprocess
import sys
from pathlib import Path

import bertopic_models
import joblib
import models
import pytest
from labels_by_hand import edit, persons, rows_of, write_rows

import topiclabel_plugins
from topiclabel_plugins import label_topics, load_labels, read_labels, write_labels
from topiclabel_plugins.cli import main, tomotopy_files


@pytest.fixture
def lda(command):
    model = models.fit()
    model.save("lda.model")
    return model


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_it_prints_the_librarys_table_and_changes_nothing(command, lda):
    before = contents()
    result = command("lda.model", "stories.txt")
    assert result.out == f"{label_topics(lda, models.texts())}\n"
    assert "Labelling" in result.err
    assert contents() == before
    assert command("lda.model", "-q", "stories.txt").err == ""


def test_the_extension_picks_the_form(command, lda):
    names = ["a.json", "a.csv", "a.XLSX", "a.html", "a.md", "a.tex", "a.txt"]
    result = command("lda.model", "stories.txt", *(f"--out={name}" for name in names))
    labels = label_topics(lda, models.texts())
    assert result.out == ""
    assert [load_labels(name) for name in names[:3]] == [labels] * 3
    assert labels[0] in Path("a.html").read_text("utf-8")
    for name, table in zip(
        names[4:], (labels.to_markdown(), labels.to_latex(), labels), strict=True
    ):
        assert Path(name).read_text("utf-8").rstrip() == str(table).rstrip()


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.txt"])
def test_a_table_replaces_a_table_but_no_other_file(command, name):
    Path("mine.csv").write_text("topic,label\n1,Mine\n")
    Path(name).write_text("My thesis")
    assert "--overwrite" in command("mine.csv", "--out", name, code=1).err
    assert Path(name).read_text() == "My thesis"
    command("mine.csv", "--out", name, "--overwrite")
    Path("mine.csv").write_text("topic,label\n1,A longer name\n")
    command("mine.csv", "--out", name)
    assert "A longer name" in Path(name).read_text()


def test_options_reach_the_library(labels_from, lda):
    Path("codes.txt").write_text("Cricket test\n\nBush fire \nPalestinian leader\n")
    options = ["--only=4,1", "--alternatives=2", "--no-quotes", "--distinct", "--language=en"]
    labels = labels_from(
        "lda.model", "stories.txt", "-m", "first-order", "--candidates=codes.txt", *options
    )
    expected = label_topics(
        lda,
        models.texts(),
        method="first-order",
        candidates=["Cricket test", "Bush fire", "Palestinian leader"],
        **{"only": [4, 1], "alternatives": 2, "quotes": False, "distinct": True, "language": "en"},
    )
    assert (labels.entries, labels.provenance) == (expected.entries, expected.provenance)


def test_context(labels_from, lda):
    Path("other.txt").write_text("\n".join(models.texts()[:80]), "utf-8")
    expected = label_topics(lda, models.texts(), context=models.texts()[:80])
    assert labels_from("lda.model", "stories.txt", "--context", "other.txt") == expected


def test_a_review_goes_round(command, lda):
    run = ("lda.model", "stories.txt", "--out", "review.xlsx")
    command(*run)
    command(*run)
    edit(Path("review.xlsx"), 2, "your label", "Mine")
    before = contents()
    refusal = command(*run, "--out=table.md", code=1).err
    assert "--keep 'review.xlsx'" in refusal and "--overwrite" in refusal
    assert contents() == before
    command(*run, "--keep", "review.xlsx")
    assert "Mine" in command("review.xlsx").out
    assert "--keep review.xlsx" in command("review.xlsx", "stories.txt", code=1).err
    command(*run, "--overwrite")
    assert persons(load_labels("review.xlsx")) == {}


def test_a_typed_sheet_with_an_unknown_topic_names_the_row(command, lda):
    Path("mine.csv").write_text("topic,label\n1,Mine\n60,Lost\n")
    assert "row 3 of mine.csv" in command("lda.model", "stories.txt", "-k", "mine.csv", code=1).err


def test_a_persons_labels_on_the_model(labels_from, lda):
    write_labels(lda, {3: "Mine"})
    lda.save("lda.model")
    assert persons(labels_from("lda.model", "stories.txt")) == {3: "Mine"}
    assert persons(labels_from("lda.model", "stories.txt", "--relabel")) == {}


def test_the_model_is_saved_only_where_and_when_asked(command, labels_from, lda):
    assert (
        "--overwrite" in command("lda.model", "stories.txt", "--save-model=lda.model", code=1).err
    )
    labels = labels_from("lda.model", "stories.txt", "--save-model", "named.model")
    assert read_labels(type(lda).load("named.model")) == labels
    assert not hasattr(type(lda).load("lda.model"), "topic_labels")


def test_documents_name_their_rows(command, lda):
    texts = models.texts()
    rows = [["id", "text"], [], [1, ""], *([n, text] for n, text in enumerate(texts))]
    command("lda.model", write_rows(Path("in.csv"), rows), "--documents", "out.csv")
    header, empty, *rows = rows_of(Path("out.csv"))
    expected = label_topics(lda, ["", *texts]).documents()[1:]
    assert (header, empty[0], any(empty[1:])) == (["row", "topic", "label", "weight"], "3", False)
    assert [(int(row[0]), int(row[1]), row[2]) for row in rows] == list(
        zip(range(4, 304), expected.topic, expected.label, strict=True)
    )


@pytest.mark.parametrize("name", ["lda.gz", "lda.pkl", "lda.joblib"])
def test_other_ways_to_save_gensim(labels_from, lda, name):
    save = {"gz": lda.save, "pkl": lambda path: Path(path).write_bytes(pickle.dumps(lda))}
    save.get(name[4:], lambda path: joblib.dump(lda, path))(name)
    assert labels_from(name, "stories.txt") == label_topics(lda, models.texts())


@pytest.mark.parametrize("name", ["gensim.Nmf", "gensim.HdpModel", "sklearn.NMF"])
def test_other_classes(labels_from, name):
    model = models.fit(name)
    model.save("m.pkl") if "gensim" in name else joblib.dump(model, "m.pkl", compress=3)
    assert labels_from("m.pkl", "stories.txt") == label_topics(model, models.texts())


@pytest.mark.parametrize("name", models.TOMOTOPY)
def test_tomotopys_class_is_told_from_its_file(tmp_path, name):
    model, path = models.fit(name), tmp_path / "m.bin"
    # A file without documents takes a second process to check, so two classes stand for all.
    for full in (True, False) if name in ("tomotopy.LDAModel", "tomotopy.HPAModel") else (True,):
        whole = model.saves(full)
        path.write_bytes(whole)
        assert tomotopy_files.class_of(path) == type(model).__name__
        for size in (20, 3000, len(whole) - 30, len(whole) - 1):
            path.write_bytes(whole[:size])
            with pytest.raises(ValueError, match="cut off"):
                tomotopy_files.class_of(path)


def write_folder(texts):
    Path("docs").mkdir()
    Path("docs/.DS_Store").write_bytes(b"\0\1")
    Path("docs/README.md").write_text("About these files")
    for name, text in texts.items():
        Path("docs", name).write_text(text, "utf-8")
    return "docs"


def test_tomotopy_with_or_without_texts_in_any_order(labels_from):
    model = models.fit("tomotopy.LDAModel")
    model.save("m.bin")
    assert labels_from("m.bin") == label_topics(model, write=False)
    shuffled = models.texts()[1::2] + models.texts()[::2]
    folder = write_folder({f"{number}.txt": text for number, text in enumerate(shuffled)})
    labels = labels_from("m.bin", folder, "--save-model", "named.bin")
    assert labels == label_topics(model, shuffled)
    in_order = label_topics(model, models.texts())
    assert [e.share for e in labels.entries] == pytest.approx([e.share for e in in_order.entries])
    assert read_labels(type(model).load("named.bin")) == labels


@pytest.mark.parametrize("form", ["safetensors", "pytorch", "pickle"])
def test_bertopic_in_each_form(labels_from, form):
    model = bertopic_models.fit()
    model.save("m", serialization=form, save_ctfidf=True)
    labels = labels_from("m", "stories.txt", "--save-model", "named")
    assert labels == label_topics(type(model).load("m"), models.texts())
    assert bertopic_models.custom_names(type(model).load("named")) == labels


@pytest.mark.parametrize("order", [sorted, lambda names: names])
def test_a_folder_is_read_in_the_order_that_bertopic_had(labels_from, order):
    model = bertopic_models.fit()
    model.save("m", serialization="pickle")
    names = order([f"{number}.txt" for number in range(300)])
    folder = write_folder(dict(zip(names, models.texts(), strict=True)))
    assert labels_from("m", folder).entries == label_topics(model, models.texts()).entries


@pytest.mark.parametrize("kept", [True, False])
def test_blank_rows_do_not_shift_texts_against_bertopic(labels_from, kept):
    texts = models.texts()
    if kept:
        texts[5] = ""
    model = bertopic_models.unfitted("k-means").fit(texts, bertopic_models.embeddings())
    model.save("m", serialization="pickle")
    lines = [*texts, "", ""] if kept else ["", *texts[:5], "", *texts[5:]]
    Path("in.txt").write_text("\n".join(lines) + "\n", "utf-8")
    assert labels_from("m", "in.txt").entries == label_topics(model, texts).entries
    Path("in.txt").write_text("\n".join(reversed(texts)), "utf-8")
    assert labels_from("m", "in.txt") == label_topics(model, texts)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing stories.txt", "no model at nothing"),
        ("lda.model nothing", "no texts at nothing"),
        ("stories.txt", "neither a saved model nor a table"),
        ("lda.model lda.model", "lda.model is not"),
        ("cut.model stories.txt", "Cannot load the model cut.model"),
        (". stories.txt", "topics.json"),
        ("lda.model stories.txt --out a.pdf", "End it in .json"),
        ("lda.model stories.txt --out no/a.csv", "no folder"),
        ("lda.model stories.txt --out stories.txt --overwrite", "change the input"),
        ("lda.model stories.txt --method best", "key-phrases"),
        ("lda.model stories.txt --only 60", "60"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(command, lda, arguments, message):
    Path("cut.model").write_bytes(Path("lda.model").read_bytes()[:900])
    before = contents()
    result = command(*arguments.split(), "-q", code=1)
    assert result.err.startswith("topiclabel: error: ") and result.err.count("\n") == 1
    assert message in result.err
    assert (result.out, contents()) == ("", before)


@pytest.mark.parametrize("arguments", ["", "m --alternatives 0", "m --encoding x", "m --what"])
def test_wrong_usage_exits_with_2(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())


@pytest.mark.parametrize(("fault", "code"), [(KeyboardInterrupt(), 130), (KeyError("x"), 1)])
def test_interruptions_and_surprises_have_no_traceback(command, lda, monkeypatch, fault, code):
    def fail(*_, **__):
        raise fault

    monkeypatch.setattr(topiclabel_plugins, "label_topics", fail)
    assert command("lda.model", "stories.txt", "-q", code=code).err.count("\n") == 1


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "topiclabel_plugins", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "a source that you trust" in result.stdout
    assert "argparse" in result.stderr and "numpy" not in result.stderr


def test_in_a_pipeline_on_a_console_that_lacks_letters(command):
    Path("phi.csv").write_text("topic,łódź,tax\n1,9,1\n2,1,9\n", "utf-8")
    result = subprocess.run(
        [sys.executable, "-m", "topiclabel_plugins", "phi.csv", "-"],
        input="łódź łódź\ntax tax\n".encode(),
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert b"d\\u017a" in result.stdout

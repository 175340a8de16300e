import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from labels_by_hand import edit, entry, persons, rows_of, sample, write_rows
from openpyxl.comments import Comment

from topiclabel_plugins import LabelWarning, TopicLabels, load_labels
from topiclabel_plugins.labels import files, sheet_reader

SAMPLES = Path(__file__).parent / "samples"
AWKWARD = [
    *("=1+1", "+1 calls", "-ve tests", "@home", " =2", "'=3", "'90s music", "#N/A", "TRUE"),
    *("007", "9/11", "1e5", "50%", "September 11", "3.10", 'Say "no"; twice, or more'),
    *("Two\nlines", "Bell\x07", "預算赤字", "عجز الميزانية", "Rocket 🚀", "a_x000D_b", "NA"),
]


@pytest.fixture(params=[".csv", ".xlsx"])
def path(request, tmp_path):
    path = tmp_path / f"review{request.param}"
    sample().save(path)
    return path


def unquoted(entries):
    return tuple(replace(e, evidence=replace(e.evidence, quotes=())) for e in entries)


def is_the_sample(labels):
    return (labels.entries, labels.unplaced, labels.provenance) == (
        unquoted(sample().entries),
        unquoted(sample().unplaced),
        sample().provenance,
    )


def test_a_row_shows_a_topic(path):
    header, _, row, *_ = rows_of(path)
    shown = {name: str(cell).replace("\n", " | ") for name, cell in zip(header, row, strict=True)}
    assert shown.pop("fingerprint")
    assert shown == {
        "topic": "0",
        "label": "Budget deficit",
        "your label": "",
        "alternatives": "Tax cuts | Spending",
        "top words": "budget, deficit, tax",
        "quotes": "Much was said of Budget deficit on Monday.",
        "share": "0.25",
        "status": "",
        "notes": "",
    }


def test_an_unedited_sheet_gives_back_all_but_the_quotes(path):
    assert is_the_sample(load_labels(path))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_stored_samples_read(suffix):
    assert is_the_sample(load_labels(SAMPLES / f"version-1{suffix}"))


def test_an_edit_in_either_column_is_a_persons_and_is_never_wiped(path):
    edit(path, 0, "label", "budget deficit")
    edit(path, 2, "your label", " Last year ")
    edit(path, -1, "label", "")
    edit(path, "", "your label", "Rockets")
    labels = load_labels(path)
    assert persons(labels) == {0: "budget deficit", 1: "Cafés", 2: "Last year"}
    assert (labels[-1], labels.unplaced[0].text) == ("Outliers", "Rockets")
    with pytest.raises(FileExistsError, match="budget deficit"):
        sample().save(path)
    labels.save(path)
    assert load_labels(path).entries == labels.entries


def test_two_edits_in_a_row_are_reported(path):
    edit(edit(path, 0, "label", "First"), 0, "your label", "Second")
    with pytest.warns(LabelWarning, match="row 3.*'Second' is used, and 'First' is not"):
        assert load_labels(path)[0] == "Second"


def test_sorting_deleting_adding_and_a_title(path):
    header, _, *rows = rows_of(edit(path, 0, "your label", "Money"))
    header = [name.title() + " " for name in header]
    table = [["x", *reversed(row)] for row in (header, [], *reversed(rows))]
    table[1] = []
    write_rows(path, [["Topics, round 2"], [], *table, [], ["Checked on Friday"]])
    labels = load_labels(path)
    assert labels == {2: "Last year", 1: "Cafés", 0: "Money"}
    assert persons(labels) == {1: "Cafés", 0: "Money"}
    assert labels.entries[2].fingerprint == sample().entries[1].fingerprint


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_separators_and_encodings(tmp_path, delimiter, encoding):
    path = tmp_path / "review.csv"
    TopicLabels([entry(0, "Café culture"), entry(1, "Łódź"), entry(2, "Tax")]).save(path)
    rows = rows_of(edit(path, 2, "your label", "Impôts, taxes; “aides”"))
    labels = load_labels(write_rows(path, rows, encoding, delimiter=delimiter))
    assert labels == {0: "Café culture", 1: "Łódź", 2: "Impôts, taxes; “aides”"}
    assert list(persons(labels)) == [2]


def test_garbled_letters_are_not_taken_for_an_edit(path):
    edit(path, 1, "label", "Cafés".encode().decode("cp1252"))
    with pytest.raises(ValueError, match=r"row 4.*encoding"):
        load_labels(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.append(rows[2]), "row 7 .*Topic 0 is also in row 3"),
        (lambda rows: rows.append([99, "Mine"]), "row 7 .*Unknown topic 99"),
        (lambda rows: rows.append(["", "Mine"]), "row 7 .*no topic"),
        (lambda rows: rows[2].__setitem__(0, 99), "row 3 .*Unknown topic 99"),
        (lambda rows: rows[2].__setitem__(0, 1), "row 3 .*saved for topic 0"),
        (lambda rows: rows[5].__setitem__(0, 1), "row 6 .*topic 1's own row"),
        (lambda rows: rows[2].append(rows[2].pop()[:-8]), "row 3 .*fingerprint was changed"),
        (lambda rows: rows[2].append("tl2" + rows[2].pop()[3:]), "row 3 .*newer"),
        (lambda rows: rows[0].__setitem__(3, "Label"), "two columns headed 'label'"),
        (lambda rows: rows[0].__setitem__(0, "Theme"), "needs a column headed 'topic'"),
    ],
)
def test_faults_name_their_row(path, change, message):
    rows = rows_of(path)
    change(rows)
    with pytest.raises(ValueError, match=message):
        load_labels(write_rows(path, rows))


def test_without_fingerprints_no_edit_can_be_lost(path):
    write_rows(path, [row[:-1] for row in rows_of(path)[:-1]])
    with pytest.warns(LabelWarning, match="lost its 'fingerprint'"):
        assert persons(load_labels(path)) == sample()


@pytest.mark.parametrize(
    "text",
    [
        "topic,label\n0,Tax\n-1,Guns & crime\n2,\n",
        "My names\n\nTopic ID; Name\n0; Tax\n−1; Guns & crime\n",
        'Topic_Label\tTOPIC\r"Tax"\t0.0\rGuns & crime\t-1',
        "topic,label\n０,Tax\n-1,Guns\xa0&\xa0crime\xa0\n",
        "sep=;\r\ntopic;label;\r\n0;Tax;\r\n;;\r\n-1;Guns & crime;\r\n",
    ],
)
def test_a_sheet_typed_from_scratch(tmp_path, text):
    (tmp_path / "mine.csv").write_bytes(text.encode())
    assert persons(load_labels(tmp_path / "mine.csv")) == {0: "Tax", -1: "Guns & crime"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("topic,label\n0,Guns, crime\n", "Row 2 .*3 cells.*double quotes"),
        ('topic,label\n0,"Guns\n1,Tax\n', "Row 2 .*stray double quote"),
        ("\n\n", "is empty"),
    ],
)
def test_an_ambiguous_csv_is_refused(tmp_path, text, message):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        load_labels(tmp_path / "mine.csv")


def test_notes_and_titles_are_carried_over_or_else_the_sheet_stays(path):
    rows = rows_of(edit(path, 0, "notes", "-check this"))
    rows = [["Round 2"], [*rows[0], "Coder"], *([*row, f"c{row[0]}"] for row in rows[:0:-1])]
    write_rows(path, rows)
    sample().save(path)
    sample().save(path)
    title, header, _, row, *_ = rows_of(path)
    assert (title[0], header[8:10]) == ("Round 2", ["notes", "Coder"])
    assert (row[8].lstrip("'"), row[9]) == ("-check this", "c0")

    refit = [e if e.id else entry(0, "Tax", "levy") for e in sample().entries]
    with pytest.raises(FileExistsError, match="notes on topic 0"):
        TopicLabels(refit, unplaced=sample().unplaced).save(path)
    write_rows(path, [*rows, ["Checked on Friday"]])
    with pytest.raises(FileExistsError, match="row 8 holds a remark"):
        sample().save(path)


@pytest.mark.parametrize("addition", ["comment", "worksheet"])
def test_a_workbook_with_more_in_it_is_read_but_not_replaced(tmp_path, addition):
    path = tmp_path / "review.xlsx"
    sample().save(path)
    book = openpyxl.load_workbook(path)
    if addition == "comment":
        book.active["B3"].comment = Comment("Too broad?", "")
    else:
        book.create_sheet("Guide", 0).append(["Step", "What to do"])
    book.save(path)
    assert is_the_sample(load_labels(path))
    with pytest.raises(FileExistsError, match="comments, charts or other worksheets"):
        sample().save(path)


@pytest.mark.parametrize("column", ["alternatives", "top words", "status"])
def test_words_typed_over_our_own_columns_are_not_wiped(path, column):
    with pytest.raises(FileExistsError, match="row 3 holds a remark"):
        sample().save(edit(path, 0, column, "Agreed"))


def test_no_topics(path):
    TopicLabels([]).save(path, overwrite=True)
    assert load_labels(path) == {}


def test_too_many_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet_reader, "MAX_ROWS", 500)
    (tmp_path / "a.csv").write_text("topic,label" + "\n" * 600)
    with pytest.raises(ValueError, match="may have 500 rows"):
        load_labels(tmp_path / "a.csv")


def test_another_table_is_not_replaced(path):
    write_rows(path, [["id", "text"], [1, "The only copy"]])
    with pytest.raises(FileExistsError, match="not a sheet of labels"):
        sample().save(path)


def test_text_stays_text(path):
    labels = TopicLabels(entry(n, text, text, [text + "!"]) for n, text in enumerate(AWKWARD))
    labels.save(path, overwrite=True)
    if path.suffix == ".xlsx":
        kinds = {c.data_type for row in openpyxl.load_workbook(path).active for c in row}
        assert kinds == {"s", "n"}
    else:
        assert not [c for row in rows_of(path) for c in row if c.strip().startswith((*"=+-@",))]
    assert load_labels(path).entries == unquoted(labels.entries)
    labels.save(path)  # Nothing in it is taken for a person's work.


@pytest.mark.parametrize("text", ["=SUM(A1)", "+ve", "-ve", "@home"])
def test_a_typed_label_that_looks_like_a_formula(path, text):
    assert load_labels(edit(path, 0, "your label", text))[0] == text


def test_a_label_too_long_for_a_cell_is_refused(path):
    with pytest.raises(ValueError, match=r"too long.*\.json"):
        sample().rename({0: "x" * 40_000}).save(path)
    assert is_the_sample(load_labels(path))


def test_damaged_and_oversized_workbooks(tmp_path, monkeypatch):
    path = tmp_path / "review.xlsx"
    sample().save(path)
    whole = path.read_bytes()
    path.write_bytes(whole[:-200])
    with pytest.raises(ValueError, match="cannot be read as an Excel workbook"):
        load_labels(path)
    path.write_bytes(whole)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(3 << 20))
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2 << 20)
    with pytest.raises(ValueError, match="unpacks to 3 MB"):
        load_labels(path)


@pytest.mark.needs("soffice")
def test_a_round_trip_through_libreoffice(tmp_path):
    labels = TopicLabels(entry(n - 1, text, text) for n, text in enumerate([*AWKWARD, "A", "B"]))
    typed, computed = len(AWKWARD) - 1, len(AWKWARD)
    for suffix in ("csv", "xlsx"):
        labels.save(tmp_path / f"from-{suffix}.{suffix}")
    rows = rows_of(edit(tmp_path / "from-csv.csv", typed, "your label", "Größe"))
    rows[-1][2] = "Bs"
    write_rows(tmp_path / "from-csv.csv", rows, "utf-8-sig")
    book = openpyxl.load_workbook(tmp_path / "from-xlsx.xlsx")
    book.active.cell(typed + 3, 2, "Größe")
    book.active.cell(computed + 3, 3, f'=B{computed + 3}&"s"')
    book.save(tmp_path / "from-xlsx.xlsx")

    # The filter's numbers are the separator (a semicolon), the quotation mark and UTF-8.
    forms = {
        "book": "xlsx",
        "semicolons": "csv:Text - txt - csv (StarCalc):59,34,76",
        "plain": "csv",
    }
    for folder, form in forms.items():
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        convert = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", folder]
        subprocess.run([*convert, "from-csv.csv", "from-xlsx.xlsx"], cwd=tmp_path, check=True)
    saved = sorted(tmp_path.glob("*/from-*"))
    assert len(saved) == 6
    expected = unquoted(labels.rename({typed: "Größe", computed: "Bs"}).entries)
    for path in saved:
        assert load_labels(path).entries == expected, path
        load_labels(path).save(path)

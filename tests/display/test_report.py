import subprocess
from dataclasses import replace
from datetime import date

import models
import pytest
from display.samples import CONTROLS, MARKUP, SCRIPTS, entry, named, ordinary
from playwright.sync_api import expect

from topiclabel_plugins import TopicLabels, label_slices, label_topics, load_labels, report
from topiclabel_plugins.api.hierarchy import label_hierarchy
from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.labels.tree import TopicTree


@pytest.fixture
def show(visit, tmp_path):
    return lambda labels, **more: visit(report(labels, tmp_path / "topics.html", **more))


def listed(page):
    return page.locator(".topic:not([hidden]) .label").all_text_contents()


def opened(page, label):
    position = page.locator(".topic", has=page.locator(".label", has_text=label)).get_attribute(
        "id"
    )
    page.click(f"#{position} summary")
    return page.locator(f"#{position}")


def downloaded(page, folder):
    with page.expect_download() as event:
        page.get_by_role("button", name="Download").click()
    path = folder / event.value.suggested_filename
    event.value.save_as(path)
    return load_labels(path)


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def tree_of(leaves):
    parents = [entry(3, "News", 1.0), entry(4, "Summer", 0.7)]
    return TopicTree(parents, children={3: [1, 4], 4: [0, 2]}, leaves=leaves)


def slices():
    return {
        2001: TopicLabels([entry(0, "Ashes", 0.9), entry(1, "Year", 0.1, weak="Too small.")]),
        date(2002, 1, 1): TopicLabels([entry(0, "Ashes", 0.3), entry(1, "Budget", 0.7)]),
    }


def test_opens_on_topics_by_size_and_shows_the_evidence(show):
    page = show(ordinary())
    assert listed(page) == ["Bushfires", "Year", "Cricket"]
    assert page.locator("summary .tag").all_text_contents() == ["set by a person", "weak", ""]
    topic = opened(page, "Year")
    expect(topic.locator(".reason")).to_have_text("Weak: It has no theme.")
    assert topic.locator(".choice").all_inner_texts() == ["Year", "Month"]
    assert topic.locator("mark").inner_text() == "Year"
    assert topic.locator(".weights li").count() == 10


def test_search_filter_and_sort(show):
    page = show(ordinary())
    for query, found in [("CAFE", ["Cricket"]), ("month", ["Year"]), ("zebra", [])]:
        page.fill("#search", query)
        assert listed(page) == found
    expect(page.locator("#matches")).to_have_text("No topic matches.")
    page.fill("#search", "")
    for order, first in [("number", "Cricket"), ("weak", "Year"), ("label", "Bushfires")]:
        page.select_option("#sort", order)
        assert listed(page)[0] == first
    page.select_option("#show", "weak")
    assert listed(page) == ["Year"]


def test_a_number_finds_that_topic(show):
    page = show(TopicLabels(entry(n, text) for n, text in enumerate(["Tax", "Sport"])))
    page.fill("#search", "1")
    assert listed(page) == ["Sport"]


@pytest.mark.parametrize("ids", [(0, 1, 2), (2**63 + 1, ("a", 1), date(2020, 1, 2))])
def test_download_is_what_rename_gives(show, tmp_path, ids):
    labels = TopicLabels(ordinary(ids).entries, ordinary().provenance, unplaced=[entry(9, "Old")])
    page = show(labels)
    assert downloaded(page, tmp_path).entries == labels.entries
    opened(page, "Cricket").get_by_role("button", name="Test match").click()
    opened(page, "Year").locator("input").fill('  "Été" <b>$& ')
    page.reload()
    assert listed(page) == ["Bushfires", '"Été" <b>$&', "Test match"]
    back = downloaded(page, tmp_path)
    assert back.entries == labels.rename({ids[0]: "Test match", ids[1]: '"Été" <b>$&'}).entries
    assert (back.unplaced, back.provenance) == (labels.unplaced, labels.provenance)


def test_a_download_says_which_label_of_a_persons_it_replaces(show, tmp_path):
    page = show(ordinary().rename({0: "Earlier"}))
    opened(page, "Earlier").locator("input").fill("Later")
    edited = downloaded(page, tmp_path).entries[0]
    assert (edited.text, edited.replaces) == ("Later", ("Earlier",))


def test_a_weak_label_can_be_kept_and_an_edit_undone(show, tmp_path):
    page = show(ordinary())
    opened(page, "Year").get_by_role("button", name="Keep").click()
    topic = opened(page, "Cricket")
    topic.locator("input").fill("Mine")
    topic.get_by_role("button", name="Undo").click()
    assert topic.locator("input").input_value() == "Cricket"
    topic.locator("input").fill(" ")
    page.reload()
    assert downloaded(page, tmp_path).entries == ordinary().rename({1: "Year"}).entries


def test_edits_follow_the_topic_and_not_its_number(show):
    opened(show(ordinary()), "Cricket").locator("input").fill("Mine")
    cricket, year, _ = ordinary().entries
    renumbered = TopicLabels([replace(year, id=0), replace(cricket, id=1)])
    assert listed(show(renumbered)) == ["Year", "Mine"]
    assert listed(show(TopicLabels([entry(0, "Cricket")]))) == ["Cricket"]


def test_an_old_edit_gives_way_to_a_persons_later_label(show):
    opened(show(ordinary()), "Cricket").locator("input").fill("Mine")
    page = show(ordinary().rename({0: "Agreed"}))
    assert listed(page)[-1] == "Agreed"
    opened(page, "Agreed").get_by_role("button", name="Mine").click()
    page.reload()
    assert listed(page)[-1] == "Mine"


def test_twins_and_bare_labels_keep_their_edits_apart(show):
    twin = entry(0, "Twin")
    page = show(TopicLabels([twin, replace(twin, id=1), Entry(2, "Bare"), Entry(3, "Bare")]))
    page.click("#expand")
    page.fill("#topic-1 input", "One")
    page.fill("#topic-3 input", "Three")
    page.reload()
    assert listed(page) == ["Twin", "One", "Bare", "Three"]


def test_two_tabs_share_their_edits(show):
    first, second = show(ordinary()), show(ordinary())
    opened(first, "Cricket").locator("input").fill("Mine")
    expect(second.locator("#topic-0 .label")).to_have_text("Mine")


def test_says_so_when_the_browser_stores_nothing(show, visit, tmp_path):
    visit.context.add_init_script("Object.defineProperty(window, 'localStorage', {value: null})")
    page = show(ordinary())
    opened(page, "Cricket").locator("input").fill("Mine")
    expect(page.locator("#edits")).to_contain_text("not kept")
    assert downloaded(page, tmp_path)[0] == "Mine"


def test_works_by_keyboard_alone(show):
    page = show(ordinary())
    page.keyboard.press("/")
    page.keyboard.type("wicket")
    for key in "ArrowDown", "Enter", "Tab":
        page.keyboard.press(key)
    page.keyboard.type("Bat / ball")
    page.keyboard.press("Enter")
    assert listed(page) == ["Bat / ball"]
    expect(page.locator("#topic-0 summary")).to_be_focused()


def test_users_words_stay_text_everywhere(show, tmp_path):
    texts = MARKUP + SCRIPTS
    labels = named([*texts, CONTROLS.replace("\ud83d", ""), "x" * 500])
    tree = TopicTree([entry("top", MARKUP[1])], children={"top": list(labels)}, leaves=labels)
    page = show(labels, slices=dict.fromkeys(MARKUP, labels), tree=tree)
    page.click("#expand")
    assert listed(page)[: len(texts)] == texts
    assert page.locator("mark").all_text_contents()[: len(texts)] == texts
    expect(page.locator("#topic-0 .lines li > bdi")).to_have_text(MARKUP)
    assert page.locator("script").count() == 2
    assert page.locator("img, [onfocus]").count() == 0
    assert downloaded(page, tmp_path).entries == labels.entries
    page.set_viewport_size({"width": 320, "height": 640})
    assert fits_the_window(page)


def test_right_to_left_text_runs_right_to_left(show):
    page = show(named([SCRIPTS[1]]))
    for part in ".topic .label", ".words[dir]", ".text", "blockquote":
        expect(page.locator(part)).to_have_css("direction", "rtl")


@pytest.mark.needs("pdftotext")
def test_dark_on_screen_but_light_on_paper(show, tmp_path):
    page = show(ordinary())
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 28)")
    opened(page, "Year")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.pdf(path=tmp_path / "topics.pdf")
    printed = subprocess.check_output(["pdftotext", tmp_path / "topics.pdf", "-"], text=True)
    assert "Cricket" in printed
    assert "went on" in printed
    assert "Download" not in printed


def test_reads_without_scripts(browser, tmp_path):
    page = browser.new_page(java_script_enabled=False)
    page.goto(report(ordinary(), tmp_path / "topics.html").as_uri())
    assert opened(page, "Year").locator("mark").is_visible()
    assert not page.locator("#download").is_visible()
    page.close()


@pytest.mark.parametrize("alone", [False, True])
def test_tree(show, alone):
    tree = tree_of(ordinary())
    page = show(tree) if alone else show(ordinary(), tree=tree)
    opened(page, "Cricket").locator("input").fill("Mine")
    names = [name.strip() for name in page.locator("#tree .name").all_inner_texts()]
    assert names == ["News", "Summer", "Bushfires", "Mine", "Year"]
    depths = page.locator("#tree li").evaluate_all("lines => lines.map(li => li.ariaLevel)")
    assert depths == ["1", "2", "3", "3", "2"]
    page.fill("#search", "zebra")
    page.locator("#tree").get_by_role("link", name="Year").click()
    expect(page.locator("#topic-1 mark")).to_be_visible()


def test_slices(show):
    page = show(ordinary(), slices=slices())
    lines = opened(page, "Year").locator(".lines li")
    expect(lines).to_have_text(["200110.0%Year weakToo small.", "2002-01-0170.0%Budget"])
    page.select_option("#slice", "2002-01-01")
    expect(page.locator("#slices li")).to_have_text(["Year70.0%Budget", "Cricket30.0%Ashes"])


def test_slices_alone(show):
    page = show(slices())
    assert listed(page) == ["Ashes", "Budget"]
    assert page.locator("summary .figure").all_text_contents() == ["60.0%", "40.0%"]


def test_a_thousand_topics_under_the_deepest_tree(show, tmp_path):
    labels = TopicLabels(entry(n, f"Theme {n} x", 0.001) for n in range(1000))
    children = {1000 + n: [n + 1, 999 + n if n else 0] for n in range(999)}
    tree = TopicTree([Entry(n, "Parent") for n in children], children=children, leaves=labels)
    page = show(labels, tree=tree)
    assert page.locator("#tree li").count() == 1999
    page.fill("#search", "theme 999")
    page.click("#topic-999 summary")
    page.fill("#topic-999 input", "Last")
    assert downloaded(page, tmp_path)[999] == "Last"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"labels": {0: "Tax"}}, TypeError, "label_topics"),
        ({"labels": {}}, TypeError, "label_topics"),
        ({"slices": ordinary()}, TypeError, "label_slices"),
        ({"tree": ordinary()}, TypeError, "label_hierarchy"),
        ({"slices": {2001: ordinary("abc")}}, ValueError, "same model"),
        ({"tree": tree_of(ordinary((1, 2, 0)))}, ValueError, "same model"),
        ({"path": "labels.json"}, ValueError, "topics.html"),
        ({"path": "nowhere/topics.html"}, FileNotFoundError, "Create it"),
    ],
)
def test_bad_input_writes_nothing(arguments, error, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=message):
        report(**{"labels": ordinary(), "path": "topics.html", **arguments})
    assert list(tmp_path.iterdir()) == []


def test_from_a_real_model_and_back_onto_it(show, tmp_path):
    model, texts = models.fit(), models.texts()
    labels = label_topics(model, texts)
    page = show(labels)
    page.click("#topic-2 summary")
    quotes = labels.explain(2).quotes
    assert quotes
    expect(page.locator("#topic-2 mark")).to_have_text([q.text[q.start : q.end] for q in quotes])
    page.fill("#topic-2 input", "Mine")
    assert label_topics(model, texts, keep=downloaded(page, tmp_path))[2] == "Mine"


def test_a_real_tree_and_real_slices(show):
    model, texts = models.fit(), models.texts()
    periods = label_slices(model, texts, [models.period(n) for n in range(len(texts))])
    tree = label_hierarchy(model, texts)
    page = show(label_topics(model, texts), slices=periods, tree=tree)
    assert sorted(page.locator("#tree bdi").all_text_contents()) == sorted(tree.values())
    page.click("#topic-0 summary")
    names = page.locator("#topic-0 .lines span > bdi")
    expect(names).to_have_text([part[0] for part in periods.values()])


def test_without_quotes_the_file_holds_no_passage(tmp_path):
    texts = models.texts()
    stories = [text.split() for text in texts]
    runs = {tuple(words[n : n + 6]) for words in stories for n in range(len(words) - 5)}

    def passages(quotes):
        labels = label_topics(models.fit(), texts, quotes=quotes)
        words = report(labels, tmp_path / "topics.html").read_text("utf-8").split()
        return runs & {tuple(words[n : n + 6]) for n in range(len(words))}

    assert passages(quotes=True)
    assert not passages(quotes=False)

import models
import numpy as np
import pyLDAvis
import pytest
from playwright.sync_api import expect

from topiclabel_plugins import TopicLabels, Topics, label_topics
from topiclabel_plugins.integrations.pyldavis import pyldavis_page

# Each topic has words of its own, and the sizes are in no order.
THEMES = ["cricket", "fire", "court", "</script>"]
SIZES = [0.15, 0.4, 0.2, 0.25]
NAMES = ["Cricket", "Bush fires", "R&D $& <img src=x onerror='window.ran=1'>", "الاقتصاد"]
VOCAB = [f"{theme}{letter}" for theme in THEMES for letter in "abcdefghijkl"]
PHI = np.kron(np.eye(4), np.arange(12, 0, -1)) + 0.01


def prepare(phi=PHI, **options):
    phi = phi / phi.sum(axis=1, keepdims=True)
    counts = 1000 * np.array(SIZES) @ phi
    options["mds"] = lambda _: np.array(
        [[0, 0], [0, 1], [1, 0], [1, 1]]
    )  # No circle hides another.
    return pyLDAvis.prepare(phi, [SIZES], [1000], VOCAB, counts, R=10, n_jobs=1, **options)


def labelled(ids=(0, 1, 2, 3), phi=PHI, **options):
    labels = label_topics(Topics(phi, VOCAB, topic_ids=ids), **options)
    return labels.rename({i: name for i, name in zip(ids, NAMES, strict=True) if i in labels})


def check_circles(frame, click):
    """Whichever circle has a name, it brings up that topic's words."""
    for name, theme in zip(NAMES, THEMES, strict=True):
        number = frame.locator(".name", has_text=name).get_attribute("data-circle")
        click(number)
        expect(frame.locator(".bubble-tool")).to_contain_text(name)
        expect(frame.locator(".terms").first).to_contain_text(theme)
        expect(frame.locator("#ldavis-topic")).to_have_value(number)
        circle = frame.locator(f"#ldavis-topic{number}")
        text = frame.locator(".name.current")
        expect(text).to_be_visible()
        assert abs(float(text.get_attribute("y")) - float(circle.get_attribute("cy"))) < 20


pytestmark = pytest.mark.filterwarnings("ignore::topiclabel_plugins.LabelWarning")


@pytest.mark.parametrize("ids", [(0, 1, 2, 3), (2, 5, 7, 11), (3, 2, 1, 0)])
@pytest.mark.parametrize("sort_topics", [True, False])
def test_names_are_on_the_right_circles(visit, tmp_path, ids, sort_topics):
    path = pyldavis_page(labelled(ids), prepare(sort_topics=sort_topics)).save(tmp_path / "v.html")
    page = visit(path)
    check_circles(page, lambda number: page.click(f"#ldavis-topic{number}"))
    assert page.evaluate("window.ran") is None


def test_in_a_notebook_by_the_legend_and_the_hosts_buttons(visit, tmp_path):
    cell = pyldavis_page(labelled(), prepare())._repr_html_()
    (tmp_path / "cell.html").write_text(f"<meta charset=utf-8>{cell}", "utf-8")
    frame = visit(tmp_path / "cell.html").frame_locator("iframe")
    check_circles(frame, lambda number: frame.locator(f"#legend [value='{number}']").click())
    frame.get_by_text("Previous Topic").click()
    expect(frame.locator(".bubble-tool")).to_contain_text("Bush fires")
    frame.get_by_text("Clear Topic").click()
    expect(frame.locator(".current")).to_have_count(0)


@pytest.mark.parametrize(("start", "number"), [(1, "4"), (0, "3")])
def test_some_topics_only_from_any_first_number(visit, tmp_path, start, number):
    page = pyldavis_page(labelled(only=[0]), prepare(start_index=start))
    names = visit(page.save(tmp_path / "v.html")).locator(".name")
    expect(names).to_have_text(["Cricket"])
    expect(names).to_have_attribute("data-circle", number)


@pytest.mark.filterwarnings("ignore:divide by zero", "ignore:invalid value")
def test_words_with_no_weight_at_all(visit, tmp_path):
    phi = np.kron(np.eye(4), np.r_[6:0:-1, [0] * 6]) + np.kron(np.eye(4)[::-1], [0] * 11 + [1])
    prepared = prepare(phi)
    assert "Infinity" in prepared.to_json()
    page = visit(pyldavis_page(labelled(phi=phi), prepared).save(tmp_path / "v.html"))
    expect(page.locator(".name")).to_have_count(4)


def test_a_real_gensim_model(visit, tmp_path):
    from pyLDAvis import gensim_models

    model = models.fit()
    labels = label_topics(model, models.texts())
    prepared = gensim_models.prepare(model, models.bags(), model.id2word, n_jobs=1)
    page = visit(pyldavis_page(labels, prepared).save(tmp_path / "v.html"))
    for number, topic in enumerate(prepared.topic_order, 1):
        expect(page.locator(f".name[data-circle='{number}']")).to_have_text(labels[topic - 1])
    with pytest.raises(ValueError, match="same model"):
        pyldavis_page(label_topics(models.fit(seed=1), models.texts()), prepared)


def test_refuses_what_belongs_to_other_topics():
    for labels in labelled(phi=PHI[[1, 0, 2, 3]]), TopicLabels([]):
        with pytest.raises(ValueError, match="same model"):
            pyldavis_page(labels, prepare())
    with pytest.raises(TypeError, match="prepare"):
        pyldavis_page(labelled(), "vis")


def test_a_layout_in_complex_numbers_gives_the_same_page(tmp_path):
    prepared = prepare()
    places = prepared.topic_coordinates.astype({"x": complex, "y": complex})
    real = places.assign(x=prepared.topic_coordinates.x * 1.0, y=prepared.topic_coordinates.y * 1.0)
    for name, layout in (("complex.html", places), ("real.html", real)):
        pyldavis_page(labelled(), prepared._replace(topic_coordinates=layout)).save(tmp_path / name)
    assert (tmp_path / "complex.html").read_bytes() == (tmp_path / "real.html").read_bytes()

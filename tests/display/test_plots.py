import io

import pytest
from display.samples import CONTROLS, MARKUP, entry, named, ordinary
from matplotlib import pyplot
from matplotlib.figure import Figure

from topiclabel_plugins import TopicLabels
from topiclabel_plugins.display.plots import plot_sizes, plot_words
from topiclabel_plugins.labels.records import Entry

both = pytest.mark.parametrize("plot", [plot_sizes, plot_words])


def test_sizes_run_from_the_largest_down_with_weak_ones_hatched():
    ax = Figure().subplots()
    assert plot_sizes(ordinary(), ax=ax) is ax
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["Bushfires", "Year", "Cricket"]
    assert [bar.get_width() for bar in ax.patches] == [0.5, 0.3, 0.2]
    assert [bool(bar.get_hatch()) for bar in ax.patches] == [False, True, False]
    assert ax.yaxis_inverted()


def test_words_stand_under_their_label():
    ax = plot_words(ordinary(), topics=[0], ax=Figure().subplots())
    assert [text.get_text() for text in ax.texts] == ["Cricket", "wicket", "café", "bat"]
    widths = [bar.get_width() for bar in ax.patches]
    assert [width / widths[0] for width in widths] == pytest.approx([1, 1 / 2, 1 / 3])


def test_a_figure_says_when_it_leaves_topics_out():
    ax = plot_sizes(TopicLabels(entry(n, "Tax") for n in range(1000)))
    assert "30 of 1,000 topics" in ax.get_xlabel()
    pyplot.close(ax.figure)


@both
def test_dollars_and_markup_stay_text(plot):
    ax = plot(named([r"$\oops$", "$5 to $10", CONTROLS, *MARKUP]), ax=Figure().subplots())
    drawn = io.StringIO()
    with pyplot.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(drawn, format="svg")
    assert ">$5 to $10" in drawn.getvalue()


@both
def test_bad_input(plot):
    with pytest.raises(ValueError, match="no topic 7"):
        plot(ordinary(), topics=[7])
    with pytest.raises(ValueError, match="no topics to draw"):
        plot(ordinary(), topics=0)
    with pytest.raises(ValueError, match="label_topics"):
        plot(TopicLabels([Entry(0, "Bare")]))

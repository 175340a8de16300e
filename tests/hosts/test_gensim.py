"""What is particular to gensim's models."""

import copy

import models
import numpy as np
import pytest
from gensim import corpora, matutils
from gensim import models as gensim
from scipy import sparse

from topiclabel_adapters.gensim import ADAPTER

read = ADAPTER.read


def matrix(bags, words):
    return sparse.csr_array(matutils.corpus2csc(bags, words).T)


def own_theta(model, bags):
    model = getattr(model, "classic_model_representation", model)
    if isinstance(model, gensim.HdpModel):
        weights = model.inference(bags)
    elif isinstance(model, gensim.Nmf):
        model._h_stop_condition = 1e-12  # By default it stops after two sweeps in random order.
        weights = np.array([matutils.sparse2full(model[bag], model.num_topics) for bag in bags])
    else:
        weights = gensim.LdaModel.inference(model, bags)[0]
    return weights / weights.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("name", [name for name in models.GENSIM if "Seq" not in name])
def test_phi_words_and_theta_are_the_models_own(name):
    model, bags, words = models.fit(name), models.bags(), models.dictionary()
    fitted = read(model)
    np.testing.assert_allclose(fitted.phi, model.get_topics(), rtol=1e-4, atol=1e-9)
    assert fitted.vocab == [words[i] for i in range(len(words))]
    gaps = np.abs(fitted.infer(matrix(bags, len(words))) - own_theta(model, bags)).sum(axis=1) / 2
    assert gaps.mean() < 0.005


@pytest.mark.parametrize("options", [{"alpha": "auto"}, {"dtype": np.float64}, {"num_topics": 90}])
def test_theta_is_as_close_to_gensims_as_gensims_is_to_itself(options):
    words, bags = models.dictionary(), models.bags()
    model = gensim.LdaModel(bags, id2word=words, random_state=0, **{"num_topics": 10, **options})
    first, second = own_theta(model, bags), own_theta(model, bags)
    ours = read(model).infer(matrix(bags, len(words)))
    assert np.abs(ours - first).sum() <= np.abs(second - first).sum()


@pytest.mark.parametrize("name", ["gensim.LdaModel", "gensim.Nmf", "gensim.HdpModel"])
def test_more_training_does_not_reach_what_was_read(name):
    model, bags = models.fit(name), models.bags()
    model.optimize_alpha = True
    fitted, counts = read(model), matrix(bags, len(model.id2word))
    phi, theta = fitted.phi.copy(), fitted.infer(counts)
    model.update(bags[:100])
    assert not np.allclose(read(model).phi, phi)
    assert np.array_equal(fitted.phi, phi) and np.array_equal(fitted.infer(counts), theta)


def test_a_dynamic_model_gives_each_period_its_own_phi():
    model = models.fit("gensim.LdaSeqModel")
    fitted = read(model)
    periods, phi_at = fitted.periods
    assert periods.tolist() == [models.period(story) for story in range(300)]
    for period in range(models.PERIODS):
        word, weight = model.print_topic(2, period, top_terms=1)[0]
        assert phi_at(period)[2, fitted.vocab.index(word)] == pytest.approx(weight)
    np.testing.assert_allclose(np.vstack(list(fitted.theta()))[7], model.doc_topics(7))


@pytest.mark.parametrize("name", ["gensim.HdpModel", "gensim.AuthorTopicModel"])
def test_a_kept_corpus_is_read(name):
    fitted = read(models.fit(name))
    counts = matrix(models.bags(), len(fitted.vocab))
    assert np.array_equal(fitted.bags.toarray(), counts.toarray())
    assert np.array_equal(np.vstack(list(fitted.theta())), fitted.infer(counts))


def test_a_kept_corpus_is_not_offered_once_it_is_partial_or_gone(tmp_path):
    updated = models.fit("gensim.HdpModel")
    updated.update(models.bags()[:20])
    assert read(updated).bags is None

    streamed, path = models.fit("gensim.HdpModel"), tmp_path / "corpus.mm"
    corpora.MmCorpus.serialize(str(path), models.bags())
    streamed.corpus = corpora.MmCorpus(str(path))
    assert read(streamed).bags.shape[0] == 300
    path.unlink()
    assert read(streamed).bags is None and read(streamed).theta is None


@pytest.mark.parametrize(
    "make",
    [
        lambda words: gensim.LdaModel(id2word=words, num_topics=3),
        lambda words: gensim.LdaMulticore(id2word=words, num_topics=3, workers=1),
        lambda words: gensim.AuthorTopicModel(id2word=words, num_topics=3),
        lambda words: gensim.Nmf(id2word=words, num_topics=3),
        lambda words: gensim.HdpModel(None, words, T=5),
        lambda words: gensim.EnsembleLda(id2word=words, num_topics=3),
        lambda words: gensim.LdaSeqModel(id2word=words, num_topics=3, time_slice=[1, 1]),
        lambda words: models.fit("gensim.HdpModel").suggested_lda_model(),
    ],
)
def test_an_untrained_model_is_refused(make):
    with pytest.raises(ValueError, match="not trained"):
        read(make(models.dictionary()))


def test_an_ensemble_needs_a_stable_topic_and_its_classic_form_is_accepted():
    model = models.fit("gensim.EnsembleLda")
    assert np.array_equal(read(model.generate_gensim_representation()).phi, read(model).phi)
    model.recluster(eps=1e-9)
    with pytest.raises(ValueError, match=r"no stable topic.*recluster"):
        read(model)


def test_lsi_is_refused_with_the_reason():
    with pytest.raises(TypeError, match="not distributions over words"):
        read(gensim.LsiModel(models.bags()[:20], 2, models.dictionary()))


def drop_one_add_one(words):
    words.filter_tokens([5])
    words.add_documents([["zebra"]])


@pytest.mark.parametrize("name", ["gensim.LdaModel", "gensim.Nmf"])
@pytest.mark.parametrize(
    "change",
    [
        lambda words: words.filter_extremes(no_below=5),
        lambda words: words.add_documents([["zebra"]]),
        drop_one_add_one,
        lambda words: vars(words).update(vars(corpora.Dictionary(models.tokens()[::-1]))),
    ],
)
def test_a_dictionary_changed_after_training_is_refused_and_the_cure_works(name, change):
    model = models.fit(name)
    change(model.id2word)
    with pytest.raises(ValueError, match=r"Dictionary was changed.*model\.id2word"):
        read(model)
    model.id2word = models.dictionary()
    assert read(model).vocab == read(models.fit(name)).vocab


@pytest.mark.parametrize(
    "prepare",
    [
        lambda bags: list(gensim.TfidfModel(bags)[bags]),
        lambda bags: bags[:15],
        lambda bags: list(gensim.TfidfModel(bags)[bags])[-30:],
        lambda bags: [[(word, count) for word, count in bag if word % 2] for bag in bags],
    ],
)
def test_weighted_or_partial_training_is_not_taken_for_a_changed_dictionary(prepare):
    model = gensim.LdaModel(prepare(models.bags()), 4, models.dictionary(), random_state=0)
    assert len(read(model).vocab) == len(model.id2word)


def test_any_mapping_from_id_to_word_will_do_and_is_left_alone():
    model = models.fit()
    before = copy.deepcopy(vars(model.id2word))
    vocab = read(model).vocab
    assert vars(model.id2word) == before
    model.id2word = dict(reversed(list(enumerate(vocab))))
    assert read(model).vocab == vocab


def test_a_model_without_words_says_how_to_give_it_some(tmp_path):
    model = gensim.LdaModel(models.bags(), 3, random_state=0)
    with pytest.raises(ValueError, match=r"without id2word.*model\.id2word"):
        read(model)
    model.id2word = models.dictionary()
    assert "blaze" in read(model).vocab
    model.id2word = corpora.HashDictionary(id_range=len(model.id2word))
    with pytest.raises(ValueError, match="HashDictionary"):
        read(model)


@pytest.mark.parametrize("lost", [".id2word", ".state"])
def test_a_lost_side_file_is_named(tmp_path, lost):
    models.fit().save(str(tmp_path / "lda"))
    (tmp_path / f"lda{lost}").unlink()
    with pytest.raises(ValueError, match=f"{lost} file"):
        read(gensim.LdaModel.load(str(tmp_path / "lda")))

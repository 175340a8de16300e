import pytest

from topiclabel_plugins import Topics, label_topics
from topiclabel_plugins.corpus.languages import Language

# Sentences with a slot; then for two topics, the phrase as written and as the model's words.
CASES = {
    "de": (
        [
            "Heute ist die {} wieder in der Zeitung.",
            "Wir haben über die {} gesprochen.",
            "Für sie ist die {} nicht so wichtig.",
        ],
        [
            ("künstliche Intelligenz", "künstliche intelligenz"),
            ("Europäische Union", "europäische union"),
        ],
    ),
    "fr": (
        [
            "Nous parlons de la {} avec eux.",
            "Elle est pour la {}, mais pas lui.",
            "C'est la {} qui est dans le journal.",
        ],
        [
            ("traduction automatique", "traduction automatique"),
            ("recherche d'information", "recherche information"),
        ],
    ),
    "es": (
        [
            "Hablamos de la {} con ellos.",
            "Es la {} lo que está en el diario.",
            "Para ella la {} no es todo.",
        ],
        [("política monetaria", "política monetaria"), ("tasa de desempleo", "tasa desempleo")],
    ),
    "ru": (
        [
            "Для нас {} не так уж и плоха.",
            "И вот {} уже здесь, как и у них.",
            "Но {} была и у нас.",
        ],
        [("денежная политика", "денежная политика"), ("мировая война", "мировая война")],
    ),
    "ar": (
        ["كان هذا عن {} في ذلك اليوم.", "إن {} هي التي كانت هناك.", "ليس من {} إلى هنا."],
        [("السياسة النقدية", "السياسة النقدية"), ("كرة القدم", "كرة القدم")],
    ),
    "hi": (
        ["यह {} के लिए है।", "वे {} पर थे और हम भी।", "इस में {} नहीं है।"],
        [("मौद्रिक नीति", "मौद्रिक नीति"), ("जलवायु परिवर्तन", "जलवायु परिवर्तन")],
    ),
    "zh": (
        ["这是{}的一个方面。", "我们对{}都很有兴趣。", "他们和{}没有关系。"],
        [("货币政策", "货币 政策"), ("机器学习", "机器 学习")],
    ),
    "ja": (
        ["これは{}についてのものです。", "その{}がとてもよかった。", "わたしは{}をみました。"],
        [("金融政策", "金融 政策"), ("データ分析", "データ 分析")],
    ),
    "ko": (
        ["그리고 {}이 있다.", "우리는 또 {}을 보았다.", "하지만 {}은 아니다."],
        [("통화 정책", "통화 정책"), ("인공 지능", "인공 지능")],
    ),
    "th": (
        ["นี่คือ{}ของเรา", "เขาว่า{}นั้นดี", "และ{}ก็มา"],
        [("นโยบายการเงิน", "นโยบาย การเงิน"), ("ปัญญาประดิษฐ์", "ปัญญา ประดิษฐ์")],
    ),
}


@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.parametrize("code", CASES)
def test_the_default_needs_no_language(code, stem):
    frames, topics = CASES[code]
    texts = [frame.format(phrase) for frame in frames for phrase, _ in topics] * 4
    vocab = " ".join(words for _, words in topics).split()
    vocab = Language(code).stems(vocab) if stem else vocab
    labels = label_topics(Topics([[1, 1, 0, 0], [0, 0, 1, 1]], vocab), texts)
    assert labels.provenance.language == code
    assert list(labels.values()) == [phrase[0].upper() + phrase[1:] for phrase, _ in topics]


def test_token_lists_of_chinese_are_shown_without_spaces():
    tokens = [["货币", "政策", "的"], ["机器", "学习", "的"]] * 5
    topics = Topics([[1, 1, 0, 0], [0, 0, 1, 1]], ["货币", "政策", "机器", "学习"])
    assert list(label_topics(topics, tokens).values()) == ["货币政策", "机器学习"]


@pytest.mark.parametrize("name", ["de", "German", "de-AT"])
def test_a_language_is_named_by_code_or_name(name):
    assert Language.named(name).code == "de"


def test_an_unknown_language_lists_the_known():
    with pytest.raises(ValueError, match=r"klingon.*de, el, en"):
        Language.named("klingon")


@pytest.mark.parametrize("text", ["bank rate court judge space rocket", "a cat dog"])
def test_a_few_english_words_are_english(text):
    assert label_topics(Topics([[1]], text.split()[-1:]), [text]).provenance.language == "en"

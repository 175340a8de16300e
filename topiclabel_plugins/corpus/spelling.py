"""Writing phrases as people write them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.analysis import Analysis
from topiclabel_plugins.corpus.tokens import is_unspaced
from topiclabel_plugins.corpus.word_classes import PARTICLES, Tag

_EXAMPLES = 40
_PLURAL_WORD, _PLURAL_PHRASE = 0.1, 0.2
# A phrase is a name only if it is nearly always capitalised; titles capitalise anything at times.
_LOWER_CASE_WINS = 0.35


def spell_phrase(analysis: Analysis, starts: np.ndarray, lengths: np.ndarray) -> str:
    """Return the usual spelling of a phrase, given where it occurs, with no sentence capital."""
    corpus, capitals = analysis.corpus, analysis.capitals
    step = 1 + len(starts) // _EXAMPLES
    spans = list(zip(starts[::step].tolist(), lengths[::step].tolist(), strict=True))
    wordings = [tuple(corpus.word_ids[start : start + size].tolist()) for start, size in spans]
    tally = Counter(wordings).most_common()
    # "Payment declined" and "payment was declined" are one phrase, shown in its shortest wording.
    wording = min((wording for wording, _ in tally), key=len)
    if (
        analysis.language.code == "de"
        and analysis.classes[wording[0]] >= Tag.ADVERB
        and wording[1:]
    ):
        nominatives = (w for w, _ in tally if not corpus.words[w[0]].endswith(("en", "em")))
        wording = next(nominatives, wording)
    if capitals.share[wording[-1]] < 0.5 and not corpus.words[wording[-1]].endswith("ing"):
        # People name a class of things in the plural: "Planets".
        enough = len(spans) * (_PLURAL_WORD if len(wording) == 1 else _PLURAL_PHRASE)
        plurals = (w for w, n in tally if analysis.classes[w[-1]] == Tag.PLURAL and n > enough)
        wording = next(plurals, wording)
    examples = np.array([s for (s, _), w in zip(spans, wordings, strict=True) if w == wording])
    at = examples[:, None] + np.arange(len(wording))
    tokens, telling = corpus.tokens[at], capitals.telling[at]

    written = []
    for place, word in enumerate(wording):
        # In English only a request has an article inside it: "reset my passcode".
        if analysis.language.code == "en" and place == 1 and analysis.classes[word] == Tag.ARTICLE:
            continue
        forms = Counter((tokens[telling[:, place], place] >> 1).tolist())
        spelling = _commonest(forms, analysis, word) if forms else spell_word(analysis, word)
        if (
            spelling in PARTICLES
            and place
            and f"{corpus.words[wording[place - 1]]}-{spelling}" in corpus.word_index
        ):
            written.append((f"-{spelling}", True))
            continue
        written.append((spelling, bool(tokens[0, place] & 1)))
    text = join(written)
    return text if capitals.are_used else with_known_capitals(text, analysis.language.code)


def _commonest(forms: Counter[int], analysis: Analysis, word: int) -> str:
    corpus = analysis.corpus
    spellings = {corpus.forms[form]: count for form, count in forms.most_common()}
    commonest, lower = next(iter(spellings)), corpus.words[word]
    # People often type an acronym in lower case.
    if (
        analysis.capitals.upper_share[word] > 0.25
        and lower.upper() in spellings
        and analysis.classes[word] >= Tag.NOUN
    ):
        return lower.upper()
    is_name = analysis.capitals.share[word] > 0.5
    if spellings.get(lower, 0) >= _LOWER_CASE_WINS * forms.total() and not is_name:
        return lower
    if commonest.isupper() and analysis.capitals.upper_share[word] < 0.3:
        return spell_word(analysis, word)
    return commonest


def spell_word(analysis: Analysis, word: int) -> str:
    """Return a word's usual spelling within a sentence."""
    form, lower = analysis.capitals.usual_form[word], analysis.corpus.words[word]
    if form >= 0:
        return analysis.corpus.forms[form]
    if analysis.language.code == "de" and analysis.capitals.are_used:
        return sentence_case(lower)
    return with_known_capitals(lower, analysis.language.code)


def with_known_capitals(text: str, language: str | None) -> str:
    """Give lower-cased English the capitals of the names that are known."""
    if language != "en":
        return text
    if " " in text and text in english.names():
        return english.names()[text]
    tags = english.lexicon()

    def spelled(word: str) -> str:
        options = [word, word.capitalize(), word.upper()]
        return next((option for option in options if option in tags), word)

    return " ".join(map(spelled, text.split(" ")))


def join(pieces: Sequence[tuple[str, bool]]) -> str:
    """Join pieces, each with whether it followed the last directly. Chinese takes no spaces."""
    text = ""
    for piece, glued in pieces:
        unspaced = text and is_unspaced(text[-1]) and is_unspaced(piece) and piece[0] < "가"
        text += piece if glued or unspaced or not text else " " + piece
    return text


def sentence_case(text: str) -> str:
    """Capitalise the first letter, unless the first word has its own pattern, as iPhone does."""
    first = text.split(" ", 1)[0].split("-", 1)[0]
    return text[:1].title() + text[1:] if first.islower() and first[0].isalpha() else text

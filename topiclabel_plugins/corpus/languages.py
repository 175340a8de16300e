"""Telling a corpus's language, and what is known of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
import Stemmer
import stopwordsiso

from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.tokens import unaccented

_NAMES = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian",
    "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian",
    "hy": "armenian", "id": "indonesian", "it": "italian", "ja": "japanese", "ko": "korean",
    "lt": "lithuanian", "nl": "dutch", "no": "norwegian", "pl": "polish", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sv": "swedish", "th": "thai", "tr": "turkish",
    "zh": "chinese",
}  # fmt: skip

# For each language: its articles, the words that link two nouns into one phrase, and "and".
_GRAMMAR = {
    "ar": ("", "", " و"),
    "de": ("der die das den dem des ein eine einer einem einen eines", "der des für von", " und "),
    "en": ("", "", " and "),
    "es": ("el la los las un una unos unas", "de del", " y "),
    "fr": ("le la les l' un une ce cet cette ces", "de d' du des", " et "),
    "hi": ("", "का की के", " और "),
    "it": ("il lo la i gli le l' un uno una", "di d' del della dei delle degli dell'", " e "),
    "ja": ("", "の", "と"),
    "ko": ("", "", " 및 "),
    "nl": ("de het een", "van", " en "),
    "pt": ("o a os as um uma", "de do da dos das", " e "),
    "ru": ("", "", " и "),
    "th": ("", "", "และ"),
    "zh": ("", "", "与"),
}
# Verbs with no meaning of their own that the stop lists lack, where nothing else marks verbs.
_LIGHT_VERBS = {
    "zh": "进行 具有 提出 表明 采用 认为 成为 存在 得到 呈",
    "ko": "있다 없다 한다 했다 된다 됐다",
}
_SCRIPTS = {
    "ja": r"[\p{Hiragana}\p{Katakana}]",
    "zh": r"\p{Han}",
    "ko": r"\p{Hangul}",
    "th": r"\p{Thai}",
    "hi": r"\p{Devanagari}",
    "ar": r"\p{Arabic}",
    "ru": r"\p{Cyrillic}",
}


@dataclass(frozen=True)
class Language:
    """A language, by its ISO 639-1 code; the code is None where it could not be told."""

    code: str | None

    @classmethod
    def named(cls, name: str) -> "Language":
        """Return the language that a user named by its code or its English name."""
        codes = {code: code for code in stopwordsiso.langs()} | {n: c for c, n in _NAMES.items()}
        code = codes.get(regex.split("[-_]", str(name).lower())[0])
        if code is None:
            raise ValueError(
                f"language={name!r} is not known. Leave it out, or pass one of: "
                f"{', '.join(sorted(stopwordsiso.langs()))}."
            )
        return cls(code)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """The language's stop list. Such lists are generous, and hold some content words too."""
        words = stopwordsiso.stopwords(self.code or "")
        words |= set(_LIGHT_VERBS.get(self.code or "", "").split())
        return frozenset(words | set(map(unaccented, words)))

    @property
    def is_unspaced(self) -> bool:
        """Whether it is written without spaces between words."""
        return self.code in ("ja", "th", "zh")

    @property
    def articles(self) -> list[str]:
        """Words that come before a noun."""
        return self._grammar[0].split()

    @property
    def links(self) -> list[str]:
        """Words such as "of", which may stand inside a phrase."""
        return self._grammar[1].split()

    @property
    def conjunction(self) -> str:
        """What joins two strands in a label, spaces included."""
        return self._grammar[2]

    @property
    def _grammar(self) -> tuple[str, str, str]:
        return _GRAMMAR.get(self.code or "", ("", "", " / "))

    @property
    def stemmers(self) -> list[str]:
        """The names of the language's Snowball stemmers, the usual one first."""
        name = _NAMES.get(self.code or "", "")
        names = [name, "porter" if name == "english" else f"{name}_porter"]
        return [name for name in names if name in Stemmer.algorithms()]

    def stems(self, words: Sequence[str], stemmer: str | None = None) -> list[str]:
        """Stem words, or leave them as they are in a language without a stemmer."""
        if not self.stemmers:
            return list(words)
        # A stemmer is not safe to share between threads, and its cache only slows distinct words.
        valid = [w if w.isascii() else w.encode(errors="replace").decode() for w in words]
        return list(Stemmer.Stemmer(stemmer or self.stemmers[0], 0).stemWords(valid))


def detect(words: Sequence[str], counts: np.ndarray) -> Language:
    """Tell the language from its commonest words and their counts."""
    found = [(w, n) for w, n in zip(words, counts.tolist(), strict=True) if w[:1].isalpha() and n]
    total = sum(n for _, n in found) or 1
    script = None
    if not all(word.isascii() for word, _ in found):
        for code, pattern in _SCRIPTS.items():
            starts_so = regex.compile(pattern).match
            # A little kana is enough to tell Japanese from Chinese.
            if sum(n for w, n in found if starts_so(w)) > total * (0.1 if code == "ja" else 0.35):
                script = code
                break
    if script in ("ja", "zh", "ko", "th"):
        return Language(script)

    weights = dict(found)
    shares = {
        code: sum(weights[word] for word in stopwordsiso.stopwords(code) & weights.keys()) / total
        for code in sorted(stopwordsiso.langs(), key=lambda c: (c not in _GRAMMAR, c))
    }
    likeliest = max(shares, key=shares.__getitem__)
    tags = english.lexicon()
    known = sum(n for w, n in found if tags.get(w, tags.get(w.title(), "FW")) != "FW") / total
    # A few English words are enough to match some stop list by chance.
    if likeliest != "en" and shares[likeliest] > 0.15 and known < 0.85:
        return Language(likeliest)
    if known > 0.45 or shares["en"] > 0.3:
        return Language("en")
    # Stop words were removed, so only those that the user's shorter list left can tell.
    return Language(likeliest if likeliest != "en" and shares[likeliest] > 0.02 else script)

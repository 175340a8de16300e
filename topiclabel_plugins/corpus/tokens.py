"""Cutting text into written pieces: words, punctuation and markup."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import regex

END = "\x00"
SPACE = "\x1e"  # Stands for white space within a chunk, such as a no-break space.
PARAGRAPH = "¶"
MAX_WORD_LENGTH = 64

_CUT = "\x1f"  # No chunk holds a control character.
_OTHER_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Hangul}"
_RUN = regex.compile(f"[{_UNSPACED}]+")
_SCRIPT_RUN = regex.compile(r"\p{Han}|\p{Hiragana}+|[\p{Katakana}ー]+|.+")
_TAG = regex.compile(r"<(?:/?[a-zA-Z][a-zA-Z0-9]{0,12}(?:\s[^<>]{0,500})?/?|!--[^<>]{0,500})>")
_CLOSED_TAG = regex.compile(r" ?(?:</?[a-zA-Z!][^<> ]{0,520}> ?)+")
_ENTITY = regex.compile(r"&(?:amp;)?#?\w{2,8};")
_BLANK_LINE = regex.compile(r"\n[ \t\r]*\n")
_PIECE = regex.compile(
    r"""
      [a-zA-Z]++(?=[,;)"]|$)                                # plain words
    | </?[a-zA-Z!][^<>\ ]{0,520}+>                            # markup
    | (?i:https?://|www\.)[!-~]++
    | [\w.+-]{1,64}+@[\w-]++\.[\w.-]++                        # e-mail address
    | [\#@]\w++
    | (?:[a-zA-Z]\.){2,8}+(?!\w) | (?:[A-Z]\.){1,8}[A-Z]\b    # U.S. and U.S
    | (?:St|Mt|Ft|Ph\.D)\. | \.NET\b
    | (?i:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|dell|nell|dall|sull)['’](?=\p{L})
    | (?<=[\w.])['’][sS]\b
    | \w++
      (?: (?: [-‐‑&] | ['’](?![sS]\b) | \.(?=[a-z]{2,4}\b|[A-Z]{2,4}\b) | (?<=\d)[.,](?=\d) )
          \w++ ){0,16}+
      (?: (?<=[a-zA-Z])(?:\+\+|\#)(?![a-zA-Z]) )?             # C++ and C#
    | [^\x1f]
    """,
    regex.VERBOSE,
)
_WORD = regex.compile(r"(?!https?://|www\.|.*[@,;:!?\")]|[^.]{3,}\.$)(?:\w|\.net$|'s$)")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+|\d+")
_ASCII_LETTERS = re.compile(r"[a-zA-Z]+|[0-9]+")  # The same, three times as fast.
_MARKS = regex.compile(r"[\u0300-\u036f\u064b-\u0652]")
_PLAIN_MARKS = str.maketrans(
    {"’": "'", "‐": "-", "‑": "-", "\xad": None, "\u0307": None, "\u0640": None}
)


def without_markup_spaces(text: str) -> str:
    """Decode entities, and turn each HTML tag and each blank line into one chunk."""
    if "&" in text:
        text = _ENTITY.sub(lambda m: html.unescape(html.unescape(m[0])), text)
    if "<" in text:
        text = _TAG.sub(lambda m: "/".join(m[0].split()), text)
    if "\n" in text:
        text = _BLANK_LINE.sub(f" {PARAGRAPH} ", text)
    return text.replace(END, " ") if END in text else text


def without_tags(text: str) -> str:
    """Take out the HTML tags that ``without_markup_spaces`` has closed up."""
    return _CLOSED_TAG.sub(" ", text) if "<" in text else text


def pieces(chunks: Iterable[str], cutter: "Cutter") -> list[str]:
    """Cut chunks, which hold no plain spaces, into pieces. A space follows each chunk's last."""
    found: list[str] = []
    for chunk in chunks:
        # Most chunks are a word, or a word and one mark.
        if chunk.isascii():
            if chunk.isalpha():
                found += (chunk, " ")
                continue
            if chunk[-1] in ",;:.)" and len(chunk) > 3 and chunk[:-1].isalpha():
                found += (chunk[:-1], chunk[-1], " ")
                continue
        else:
            chunk = _RUN.sub(cutter.marked, _OTHER_SPACE.sub(SPACE, chunk))
        found += _PIECE.findall(chunk)
        found.append(" ")
    return found


def fold(written: str) -> str:
    """Return a word without its case and typographic variation."""
    if written.isascii():
        return written.lower()
    return (
        unicodedata.normalize("NFC" if is_unspaced(written) else "NFKC", written)
        .lower()
        .translate(_PLAIN_MARKS)
    )


def unaccented(word: str) -> str:
    """Return a word without accents or Arabic vowel marks."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFD", word)))


def is_word(word: str) -> bool:
    """Say whether a folded piece is a word or number, not punctuation, markup or an address."""
    return len(word) <= MAX_WORD_LENGTH and (word.isalnum() or bool(_WORD.match(word)))


def is_unspaced(word: str) -> bool:
    """Say whether a word starts in a script in which spaces do not end words."""
    return not word.isascii() and bool(_RUN.match(word))


def letter_runs(word: str) -> list[str]:
    """Return the parts that a simple tokenizer makes of a word such as ``covid-19``."""
    parts: list[str] = (_ASCII_LETTERS if word.isascii() else _LETTERS).findall(word)
    return parts


class Cutter:
    """Cuts runs of a script without spaces: by a tokenizer, or else by the longest known terms."""

    def __init__(
        self,
        terms: Callable[[], Iterable[str]] = tuple,
        tokenizer: Callable[[str], Sequence[str]] | None = None,
    ) -> None:
        self._terms = terms
        self._tokenizer = tokenizer

    @cached_property
    def _known(self) -> dict[str, bool]:
        """Each prefix of a term, and whether it is a whole term."""
        whole = [run for term in self._terms() if not term.isascii() for run in _RUN.findall(term)]
        whole = [run for run in whole if len(run) <= MAX_WORD_LENGTH]
        prefixes = {run[:n]: False for run in whole for n in range(1, len(run))}
        return prefixes | dict.fromkeys(whole, True)

    def marked(self, run: "regex.Match[str]") -> str:
        """Return a run with a mark around each of its pieces."""
        return _CUT.join(["", *self._cut(run[0]), ""])

    def _cut(self, run: str) -> list[str]:
        result: list[str] = []
        done = 0
        for start, stop in self._tokenized(run) if self._tokenizer else self._matched(run):
            if start > done:
                result += _SCRIPT_RUN.findall(run, pos=done, endpos=start)
            result.append(run[start:stop])
            done = stop
        return result + _SCRIPT_RUN.findall(run, pos=done) if done < len(run) else result

    def _tokenized(self, run: str) -> Iterable[tuple[int, int]]:
        assert self._tokenizer is not None
        done = 0
        for token in map(str, self._tokenizer(run)):
            # A tokenizer may drop or change words, and what it does not give stays uncut.
            if token and (start := run.find(token, done)) >= 0:
                done = start + len(token)
                yield start, done

    def _matched(self, run: str) -> Iterable[tuple[int, int]]:
        known, start, size = self._known, 0, len(run)
        # Korean has spaces: a run is one word and its particles, so terms match only at its start.
        only_prefix = "가" <= run[0] <= "힣"
        while known and start < size:
            stop, reach = start, start + 1
            while reach <= size and (whole := known.get(run[start:reach])) is not None:
                stop = reach if whole else stop
                reach += 1
            if stop > start:
                yield start, stop
            elif only_prefix:
                return
            start = max(stop, start + 1)

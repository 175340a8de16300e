"""How one fit's topics correspond to another's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from topiclabel_adapters.base import TopicId

_SHOWN = 8


@dataclass(frozen=True, repr=False)
class Changes:
    """What became of the topics that earlier labels were made for.

    Attributes
    ----------
    links : tuple of (old id, new id)
        Each pair of topics of which one went on as all or part of the other.
    appeared : tuple of new ids
        Topics with no forerunner.
    vanished : tuple of old ids
        Topics with no successor.

    Examples
    --------
    >>> changes = Changes(((0, 1), (1, 0), (2, 0)), vanished=(3,))
    >>> changes.matched, changes.merged
    ({0: 1}, {0: (1, 2)})
    >>> changes
    1 matched (0 → 1); 1 merged (1 + 2 → 0); 1 vanished (3)
    """

    links: tuple[tuple[TopicId, TopicId], ...] = ()
    appeared: tuple[TopicId, ...] = ()
    vanished: tuple[TopicId, ...] = ()

    @property
    def matched(self) -> dict[TopicId, TopicId]:
        """The new id of each old topic that went on as one topic, by itself."""
        split, merged = self.split, self.merged
        return {old: new for old, new in self.links if old not in split and new not in merged}

    @property
    def split(self) -> dict[TopicId, tuple[TopicId, ...]]:
        """The new ids of each old topic that became several."""
        return {old: new for old, new in _grouped(self.links).items() if len(new) > 1}

    @property
    def merged(self) -> dict[TopicId, tuple[TopicId, ...]]:
        """The old ids behind each new topic that was several."""
        sources = _grouped((new, old) for old, new in self.links)
        return {new: old for new, old in sources.items() if len(old) > 1}

    @property
    def moved(self) -> bool:
        """Whether any old topic is not simply there under the same id."""
        return bool(self.vanished) or any(old != new for old, new in self.links)

    def then(self, later: "Changes") -> "Changes":
        """Return these changes and later ones as a single step."""
        onward = _grouped(later.links)
        pairs = ((old, new) for old, middle in self.links for new in onward.get(middle, ()))
        olds = [*(old for old, _ in self.links), *self.vanished]
        return between(olds, [*(new for _, new in later.links), *later.appeared], pairs)

    def to_json(self) -> dict[str, Any]:
        """Return the changes as lists, for ``from_json``."""
        links = [list(link) for link in self.links]
        return {"links": links, "appeared": list(self.appeared), "vanished": list(self.vanished)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Changes":
        """Read what ``to_json`` gave, or raise ValueError."""
        try:
            links = tuple((plain_id(old), plain_id(new)) for old, new in data["links"])
            appeared, vanished = (tuple(map(plain_id, data[k])) for k in ("appeared", "vanished"))
            hash((links, appeared, vanished))
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"The account of changed topics is damaged ({error!r}).") from error
        return cls(links, appeared, vanished)

    def __repr__(self) -> str:
        kinds = {
            "matched": [f"{old} → {new}" for old, new in self.matched.items()],
            "split": [f"{old} → {_sum(new)}" for old, new in self.split.items()],
            "merged": [f"{_sum(old)} → {new}" for new, old in self.merged.items()],
            "appeared": list(map(str, self.appeared)),
            "vanished": list(map(str, self.vanished)),
        }
        parts = [f"{len(some)} {kind} ({listed(some)})" for kind, some in kinds.items() if some]
        return "; ".join(parts) or "no topics"


def between(
    old: Iterable[TopicId], new: Iterable[TopicId], links: Iterable[tuple[TopicId, TopicId]]
) -> Changes:
    """Return the changes that some links make between two sets of topics."""
    pairs = tuple(dict.fromkeys(links))
    sources, targets = {link[0] for link in pairs}, {link[1] for link in pairs}
    return Changes(
        pairs,
        appeared=tuple(topic for topic in dict.fromkeys(new) if topic not in targets),
        vanished=tuple(topic for topic in dict.fromkeys(old) if topic not in sources),
    )


def plain_id(value: Any) -> TopicId:
    """Return a topic id that has been through JSON, which turns tuples into lists."""
    return tuple(map(plain_id, value)) if isinstance(value, list) else value


def listed(items: list[str]) -> str:
    """Join the first few of some items, for a message."""
    return ", ".join([*items[:_SHOWN], "…"] if len(items) > _SHOWN else items)


def _sum(topics: Iterable[TopicId]) -> str:
    return " + ".join(map(str, topics))


def _grouped(pairs: Iterable[tuple[TopicId, TopicId]]) -> dict[TopicId, tuple[TopicId, ...]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return {key: tuple(values) for key, values in groups.items()}

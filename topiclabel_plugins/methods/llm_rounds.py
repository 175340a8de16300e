"""Asking for labels until each topic has an acceptable one, or has been asked enough."""

from collections.abc import Mapping
from dataclasses import dataclass

from topiclabel_plugins.methods.base import Request
from topiclabel_plugins.methods.llm_answers import Grounds, extract, in_sentence_case, malformed
from topiclabel_plugins.methods.llm_asking import Asker
from topiclabel_plugins.methods.llm_clients import NoAnswer
from topiclabel_plugins.methods.llm_prompts import Brief, as_data
from topiclabel_plugins.scenes.label_keys import label_keys

_ROUNDS = 3
NONE_FITS = "said that no candidate fits"
_CURES = {
    "had no label": "Give your best label even if you are unsure.",
    "was not a short phrase": "Use at most four words, with no sentence or explanation.",
    "was a list of keywords": "Name what they have in common.",
    "was another topic's label": "Name what sets this topic apart.",
    "was off the topic": "Use at least one of the topic's top words.",
    "was not among the candidates": "Copy one of the allowed labels exactly.",
}


@dataclass(frozen=True)
class Outcome:
    """The label that the model gave, or else what went wrong."""

    label: str | None = None
    fault: str | None = None


def ask_in_rounds(
    request: Request,
    briefs: Mapping[int, Brief],
    prompts: Mapping[int, str],
    ask: Asker,
    translated: bool,
) -> dict[int, Outcome]:
    """Ask about every topic, then again about those whose answers will not do, saying why.

    Answers are judged after each round, the largest topic first, so the order in which they
    arrive decides nothing. ``translated`` labels cannot be checked against the texts' words.
    """
    scene = request.scene.sample
    grounds = Grounds(scene, briefs)
    taken = set(label_keys(scene, request.standing.values()).values())
    shares = scene.shares
    waiting = {topic: prompts[topic] for topic in sorted(prompts, key=lambda t: (-shares[t], t))}
    outcomes = {}
    for turn in range(_ROUNDS):
        if not waiting:
            break
        answers = ask(waiting, "Asking again" if turn else "Asking the language model")
        said = {t: extract(answer) for t, answer in answers.items() if isinstance(answer, str)}
        sound = [label for label in said.values() if not malformed(label)]
        cased = {} if translated or not sound else in_sentence_case(scene, sound)
        names = {name for topic in said for name in briefs[topic].names}
        keys = label_keys(scene, [*said.values(), *names])
        asked, waiting = waiting, {}
        for topic, answer in answers.items():
            if isinstance(answer, NoAnswer):
                outcomes[topic] = Outcome(fault=f"did not answer: {answer}")
                continue
            label, key, fault = said[topic], keys[said[topic]], None
            if allowed := briefs[topic].names:
                # A name may look like markup or a lead-in, so the answer is first taken as it is.
                typed = [answer.strip().strip('"').casefold(), label.casefold()]
                same = [name for text in typed for name in allowed if name.casefold() == text]
                same += [name for name in allowed if keys[name] == key]
                if same:
                    label, key = same[0], keys[same[0]]
                elif label.casefold() == "none":
                    outcomes[topic] = Outcome(fault=NONE_FITS)
                    continue
                else:
                    fault = "was not among the candidates"
            elif not (fault := malformed(label)):
                label = cased.get(label, label)
                fault = None if translated or grounds.support(topic, key) else "was off the topic"
            if not fault and request.distinct and key in taken:
                fault = "was another topic's label"
            if fault:
                outcomes[topic] = Outcome(fault=f"gave an answer that {fault}")
                waiting[topic] = (
                    f"{asked[topic]}\n\nThe answer {as_data(label[:60])} will not do: it {fault}. "
                    f"{_CURES[fault]} Answer with the label alone."
                )
            else:
                outcomes[topic] = Outcome(label)
                taken.add(key)
    return outcomes

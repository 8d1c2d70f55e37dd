"""Relation extraction's metrics, in percent. docs/evaluation.md defines them."""

import itertools
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.documents import Candidate
from factmill.schemas.passages import Passage
from factmill.training.calibration import Curve
from factmill.training.matching import Matches, Prediction, span_set, true_triples

FARTHEST = 5
"""Greater sentence distances are counted with this one."""

NamedFact = tuple[str, str, str]


class Truth(NamedTuple):
    relation: str
    distance: int
    evidence_count: int


class Guess(NamedTuple):
    relation: str
    distance: int
    candidate: Candidate
    match: Label | None
    seen_in_training: bool


@dataclass
class Outcomes:
    """Every true and every predicted triple of a data set, under one rule of matching."""

    truths: list[Truth] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)

    def add(
        self,
        document: LabelledDocument,
        prediction: Prediction,
        matches: Matches,
        training_facts: Container[NamedFact] = (),
    ) -> None:
        true_distance = _sentence_distances(document.passage)
        predicted_distance = _sentence_distances(prediction.passage)
        for label in true_triples(document).values():
            self.truths.append(Truth(label.relation, true_distance(label), len(label.evidence)))
        for candidate, match in zip(prediction.candidates, matches, strict=True):
            distance = true_distance(match) if match else predicted_distance(candidate)
            seen = match and any(fact in training_facts for fact in _named(document, match))
            self.guesses.append(Guess(candidate.relation, distance, candidate, match, bool(seen)))

    @property
    def margins(self) -> list[float]:
        return [guess.candidate.margin for guess in self.guesses]

    @property
    def correct(self) -> list[bool]:
        return [guess.match is not None for guess in self.guesses]

    def curve(self) -> Curve:
        return Curve.of(self.margins, self.correct, len(self.truths))

    def above(self, threshold: float) -> "Outcomes":
        accepted = [guess for guess in self.guesses if guess.candidate.margin >= threshold]
        return Outcomes(self.truths, accepted)

    def scores(self) -> dict[str, float]:
        return f_scores(sum(self.correct), len(self.guesses), len(self.truths))

    def scores_by(self, key: Callable[[Truth | Guess], str]) -> dict[str, dict[str, float]]:
        true, predicted = Counter(map(key, self.truths)), Counter(map(key, self.guesses))
        correct = Counter(key(guess) for guess in self.guesses if guess.match)
        return {
            group: f_scores(correct[group], predicted[group], true[group]) | {"true": true[group]}
            for group in sorted(true | predicted)
        }

    def ign_f1(self) -> float:
        seen = sum(guess.seen_in_training for guess in self.guesses)
        precision = _percent(sum(self.correct) - seen, len(self.guesses) - seen)
        return _harmonic_mean(precision, self.scores()["recall"])

    def evidence_scores(self) -> dict[str, float]:
        with_evidence = [
            (set(guess.candidate.evidence), set(guess.match.evidence))
            for guess in self.guesses
            if guess.match and guess.match.evidence
        ]
        positive = _overlap(with_evidence)
        predicted = sum(len(set(guess.candidate.evidence)) for guess in self.guesses)
        true = sum(truth.evidence_count for truth in self.truths)
        return {
            "evi_f1": f_scores(positive[0], predicted, true)["f1"],
            "pos_evi_f1": f_scores(*positive)["f1"],
        }

    def breakdown(self) -> dict[str, Any]:
        by_relation = self.scores_by(lambda triple: triple.relation)
        occurring = [scores["f1"] for scores in by_relation.values() if scores["true"]]
        by_reach = self.scores_by(lambda triple: "inter" if triple.distance else "intra")
        return {
            "macro_f1": sum(occurring) / max(len(occurring), 1),
            **{
                f"{reach}_f1": by_reach.get(reach, {}).get("f1", 0.0)
                for reach in ("intra", "inter")
            },
            "by_distance": self.scores_by(_distance_group),
            "by_relation": by_relation,
        }


def f_scores(correct: int, predicted: int, true: int) -> dict[str, float]:
    precision, recall = _percent(correct, predicted), _percent(correct, true)
    return {"precision": precision, "recall": recall, "f1": _harmonic_mean(precision, recall)}


def entity_scores(predicted: Iterable[Passage], true: Iterable[Passage]) -> dict[str, float]:
    """Mentions are right by their span, and entities by their whole set of spans."""
    clusters = [
        (set(map(span_set, guess.entities)), set(map(span_set, truth.entities)))
        for guess, truth in zip(predicted, true, strict=True)
    ]
    mentions = [(set[Any]().union(*guess), set[Any]().union(*truth)) for guess, truth in clusters]
    return {
        "mention_f1": f_scores(*_overlap(mentions))["f1"],
        "cluster_f1": f_scores(*_overlap(clusters))["f1"],
    }


def named_facts(documents: Iterable[LabelledDocument]) -> set[NamedFact]:
    """A training set's triples under every name of their entities, which Ign F1 ignores."""
    return {
        fact
        for document in documents
        for label in document.labels or ()
        for fact in _named(document, label)
    }


def _named(document: LabelledDocument, label: Label) -> Iterable[NamedFact]:
    names = document.names
    return itertools.product(names[label.subject], [label.relation], names[label.object])


def _sentence_distances(passage: Passage) -> Callable[[Label | Candidate], int]:
    sentences = [set(map(passage.sentence_of, entity)) for entity in passage.entities]
    return lambda triple: min(
        abs(first - second)
        for first in sentences[triple.subject]
        for second in sentences[triple.object]
    )


def _distance_group(triple: Truth | Guess) -> str:
    return str(triple.distance) if triple.distance < FARTHEST else f"{FARTHEST}+"


def _overlap(pairs: Sequence[tuple[Set[Hashable], Set[Hashable]]]) -> tuple[int, int, int]:
    """Over pairs of a predicted and a true set: how many items are in both, and in each."""
    return (
        sum(len(predicted & true) for predicted, true in pairs),
        sum(len(predicted) for predicted, _ in pairs),
        sum(len(true) for _, true in pairs),
    )


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def _harmonic_mean(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if first + second else 0.0

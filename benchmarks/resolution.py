"""What resolution does to F1, and how well confidence is calibrated, on labelled documents.

python -m benchmarks.resolution KB LABELLED.json.gz [--calibrate]

The KB is built from the labelled file itself, or from its raw texts under the same titles.
"""

import argparse
import dataclasses
import gzip
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection

from benchmarks.rederive import rederive, settings_of
from factmill.kb.derive.language import load_language
from factmill.kb.derive.values import ValueReader
from factmill.schemas.docred import LabelledDocument, read_documents
from factmill.schemas.documents import Candidate
from factmill.schemas.model import Calibration
from factmill.training.calibration import Curve, fit_calibration, reliability
from factmill.training.matching import match_by_name, true_triples

Gold = dict[str, LabelledDocument]
_DATES = ValueReader(load_language("en"))

_CANDIDATES = """
select title, mentions, candidates, has_annotation
from stored_pages join stored_texts using (doc_id) join stored_mentions using (doc_id)
join stored_scores using (doc_id) order by title
"""
_FACTS = """
with names as (select doc_id, entity_id, list(text) as names from out.mentions group by all)
select fact_id, title, coalesce(s.names, [subject]), relation_id, coalesce(o.names, [object]),
    facts.confidence
from out.facts join (select distinct fact_id, doc_id from out.evidence) as cited using (fact_id)
join out.documents using (doc_id)
left join names as s on s.doc_id = cited.doc_id and s.entity_id = subject_id
left join names as o on o.doc_id = cited.doc_id and o.entity_id = object_id
"""


class Claim(NamedTuple):
    """A fact in one of the documents that give evidence for it."""

    fact: object
    title: str
    subject: list[str]
    relation: str
    object: list[str]
    confidence: float


def matched(claim: Claim, gold: Gold) -> tuple[set, set]:
    """The true triples that a claim names, and those whose coarser date it implies."""
    document = gold[claim.title]
    subjects, objects = (_named(document, names) for names in (claim.subject, claim.object))
    near = [t for t in true_triples(document) if t[0] in subjects and t[1] == claim.relation]
    implied = {t for t in near if _implies(claim.object, document.names[t[2]])}
    return {t for t in near if t[2] in objects}, implied


def _named(document: LabelledDocument, names: list[str]) -> set[int]:
    def folded(names):
        return {"".join(name.casefold().split()) for name in names}

    return {n for n, others in enumerate(document.names) if folded(names) & folded(others)}


def _implies(names: list[str], others: list[str]) -> bool:
    ours, theirs = ([d for n in each if (d := _DATES.read(n, "date"))] for each in (names, others))
    return any(t.earliest <= o.earliest and o.latest <= t.latest for o in ours for t in theirs)


def print_f1(name: str, claims: list[Claim], gold: Gold) -> None:
    matches = [matched(claim, gold) for claim in claims]
    precision = np.mean([bool(named) for named, _ in matches])
    found = {
        (c.title, t)
        for c, (named, implied) in zip(claims, matches, strict=True)
        for t in named | implied
    }
    recall = len(found) / sum(len(true_triples(document)) for document in gold.values())
    f1 = 2 * precision * recall / (precision + recall)
    print(f"{name:28} precision {precision:.2%}, recall {recall:.2%}, F1 {f1:.2%}")


def model_output(kb: DuckDBPyConnection) -> list[tuple[str, dict, list[Candidate], bool]]:
    """Each document's title, names by entity, candidates, and whether its entities were given."""
    output = []
    for title, mentions, candidates, is_given in kb.sql(_CANDIDATES).fetchall():
        names = defaultdict(list)
        for mention in mentions:
            names[mention["entity"]].append(mention["text"])
        output.append((title, names, [Candidate(**each) for each in candidates], is_given))
    return output


def fit(output: list, gold: Gold) -> Calibration:
    margins, correct = [], []
    for title, names, candidates, _ in output:
        by_number = [names[n] for n in range(max(names, default=0) + 1)]
        margins += [candidate.margin for candidate in candidates]
        correct += [m is not None for m in match_by_name(gold[title], by_number, candidates)]
    return fit_calibration(
        margins, correct, sum(len(true_triples(gold[each[0]])) for each in output)
    )


def print_calibration(kb: str, output: list, gold: Gold) -> None:
    """Fit on every other document and judge on the rest, both ways round."""
    accepted, lowered = [], []
    for half in (0, 1):
        calibration = fit(output[half::2], gold)
        judged = {each[0] for each in output[1 - half :: 2]}
        for claims, least in [(accepted, None), (lowered, 0.05)]:
            with rederive(kb, predicted_entities=calibration, min_confidence=least) as derived:
                rows = map(Claim._make, derived.sql(_FACTS).fetchall())
                claims += [
                    row._replace(fact=(half, row.fact)) for row in rows if row.title in judged
                ]
    facts = defaultdict(bool)
    for claim in accepted:
        facts[claim.fact, claim.confidence] |= bool(matched(claim, gold)[0])
    claimed, observed, counts = reliability([key[1] for key in facts], list(facts.values()))
    for row in zip(claimed, observed, counts, strict=True):
        print("  confidence {:.3f}: {:.3f} right of {:.0f}".format(*row))
    print(f"expected calibration error {np.average(abs(claimed - observed), weights=counts):.3f}")
    true_count = sum(len(true_triples(document)) for document in gold.values())
    right = [bool(matched(claim, gold)[0]) for claim in lowered]
    curve = Curve.of([claim.confidence for claim in lowered], right, true_count)
    last = np.flatnonzero(curve.precision >= 0.9)[-1]
    print(
        f"recall at 90% precision {curve.recall[last]:.1%}, from confidence {curve.thresholds[last]}"
    )
    print(f"fitted on all documents: {fit(output, gold)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("labelled")
    parser.add_argument("--calibrate", action="store_true", help="for a KB of raw texts")
    arguments = parser.parse_args()
    with gzip.open(arguments.labelled) as file:
        gold = {document.title: document for document in read_documents(file)}
    settings = settings_of(arguments.kb)
    with rederive(arguments.kb) as kb:
        output = model_output(kb)
        resolved = list(map(Claim._make, kb.sql(_FACTS).fetchall()))
    thresholds = [settings.predicted_entities.threshold, settings.given_entities.threshold]
    stated = [
        Claim(None, title, names[each.subject], each.relation, names[each.object], 1)
        for title, names, candidates, is_given in output
        for each in candidates
        if each.margin >= thresholds[is_given]
    ]
    print_f1("the model's triples", stated, gold)
    with rederive(arguments.kb, relation_set=_unconstrained(settings.relation_set)) as kb:
        print_f1("linked", list(map(Claim._make, kb.sql(_FACTS).fetchall())), gold)
    print_f1("linked and resolved", resolved, gold)
    if arguments.calibrate:
        print_calibration(arguments.kb, output, gold)


def _unconstrained(relation_set):
    linking_only = [
        type(each)(id=each.id, label=each.label, identifies=each.identifies, demonym=each.demonym)
        for each in relation_set.relations
    ]
    return dataclasses.replace(relation_set, relations=tuple(linking_only))


if __name__ == "__main__":
    main()

"""What resolution does to F1, and how well confidence is calibrated, on labelled documents.

python -m benchmarks.resolution KB LABELLED.json.gz [--calibrate]

The KB is built from the labelled file itself, or from its raw texts under the same titles.
"""

import argparse
import dataclasses
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection

from benchmarks.rederive import rederive, settings_of
from factmill.kb.derive.language import load_language
from factmill.kb.derive.values import Value, ValueReader
from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.docred_files import stream_documents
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
# With {parts} as `entity`, a fact is judged once for each pair of the model's entities in it.
_FACTS = """
with spans as (select doc_id, unnest(mentions, recursive := true) from stored_mentions),
names as (
    select spans.doc_id, entity_id, {parts} as part, list(spans.text) as names
    from out.mentions join spans
        on spans.doc_id = mentions.doc_id and start = start_char and "end" = end_char
    group by all
)
select fact_id, title, coalesce(s.names, [subject]), relation_id, coalesce(o.names, [object]),
    facts.confidence
from out.facts join (select distinct fact_id, doc_id from out.evidence) as cited using (fact_id)
join out.documents using (doc_id)
left join names as s on s.doc_id = cited.doc_id and s.entity_id = subject_id
left join names as o on o.doc_id = cited.doc_id and o.entity_id = object_id
order by all
"""


class Claim(NamedTuple):
    """A fact in one of the documents that give evidence for it."""

    fact: object
    title: str
    subject: list[str]
    relation: str
    object: list[str]
    confidence: float


def claims_in(kb: DuckDBPyConnection, *, unmerged: bool = False) -> list[Claim]:
    query = _FACTS.format(parts="entity" if unmerged else "0")
    return [Claim(*row) for row in kb.sql(query).fetchall()]


def judge(claims: list[Claim], gold: Gold) -> tuple[list[bool], int]:
    """Which claims are right by name, and how many true triples they find or imply."""
    by_title = defaultdict(list)
    for number, claim in enumerate(claims):
        by_title[claim.title].append(number)
    right, found = [False] * len(claims), 0
    for title, numbers in by_title.items():
        ours = [claims[number] for number in numbers]
        names = [names for claim in ours for names in (claim.subject, claim.object)]
        candidates = [
            Candidate(2 * n, claim.relation, 2 * n + 1, claim.confidence, ())
            for n, claim in enumerate(ours)
        ]
        matches = match_by_name(gold[title], names, candidates)
        triples = set()
        for number, match in zip(numbers, matches, strict=True):
            right[number] = match is not None
            triples |= _implied(match, gold[title]) if match else set()
        found += len(triples)
    return right, found


def _implied(label: Label, document: LabelledDocument) -> set[tuple[int, str, int]]:
    """A true triple, and those that give its date less finely."""

    def periods(entity: int) -> list[Value]:
        return [date for name in document.names[entity] if (date := _DATES.read(name, "date"))]

    return {label[:3]} | {
        triple
        for triple in true_triples(document)
        if triple[:2] == label[:2]
        for fine, coarse in product(periods(label.object), periods(triple[2]))
        if coarse.earliest <= fine.earliest and fine.latest <= coarse.latest
    }


def true_count(documents: Iterable[LabelledDocument]) -> int:
    return sum(len(true_triples(document)) for document in documents)


def print_f1(name: str, claims: list[Claim], gold: Gold) -> None:
    right, found = judge(claims, gold)
    precision, recall = np.mean(right), found / true_count(gold.values())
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
    return fit_calibration(margins, correct, true_count(gold[each[0]] for each in output))


def print_calibration(kb: str, output: list, gold: Gold) -> None:
    """Fit on every other document and judge on the rest, both ways round."""
    accepted, lowered = [], []
    for half in (0, 1):
        calibration = fit(output[half::2], gold)
        judged = {each[0] for each in output[1 - half :: 2]}
        for claims, least in [(accepted, None), (lowered, 0.05)]:
            with rederive(kb, predicted_entities=calibration, min_confidence=least) as derived:
                rows = claims_in(derived)
                claims += [
                    row._replace(fact=(half, row.fact)) for row in rows if row.title in judged
                ]
    facts = defaultdict(bool)
    for claim, is_right in zip(accepted, judge(accepted, gold)[0], strict=True):
        facts[claim.fact, claim.confidence] |= is_right
    claimed, observed, counts = reliability([key[1] for key in facts], list(facts.values()))
    for row in zip(claimed, observed, counts, strict=True):
        print("  confidence {:.3f}: {:.3f} right of {:.0f}".format(*row))
    print(f"expected calibration error {np.average(abs(claimed - observed), weights=counts):.3f}")
    confidences = [claim.confidence for claim in lowered]
    curve = Curve.of(confidences, judge(lowered, gold)[0], true_count(gold.values()))
    last = np.flatnonzero(curve.precision >= 0.9)[-1]
    print(f"recall at 90% precision {curve.recall[last]:.1%}, from {curve.thresholds[last]}")
    print(f"fitted on all documents: {fit(output, gold)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("labelled")
    parser.add_argument("--calibrate", action="store_true", help="for a KB of raw texts")
    arguments = parser.parse_args()
    gold = {document.title: document for document in stream_documents(arguments.labelled)}
    settings = settings_of(arguments.kb)
    with rederive(arguments.kb) as kb:
        output = model_output(kb)
        resolved = [claims_in(kb, unmerged=unmerged) for unmerged in (False, True)]
    thresholds = [settings.predicted_entities.threshold, settings.given_entities.threshold]
    stated = [
        Claim(None, title, names[each.subject], each.relation, names[each.object], each.margin)
        for title, names, candidates, is_given in output
        for each in candidates
        if each.margin >= thresholds[is_given]
    ]
    print_f1("the model's triples", stated, gold)
    with rederive(arguments.kb, relation_set=_unconstrained(settings.relation_set)) as kb:
        linked = [claims_in(kb, unmerged=unmerged) for unmerged in (False, True)]
    for name, before, after in zip(("KB's", "model's"), linked, resolved, strict=True):
        print_f1(f"linked, {name} entities", before, gold)
        print_f1(f"resolved, {name} entities", after, gold)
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

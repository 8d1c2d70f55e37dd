"""The stored decisions, set beside the generation that may not have taken them all in yet."""

from collections import defaultdict

import duckdb

from factmill.kb.review.decisions import Decisions
from factmill.schemas.errors import FactmillError
from factmill.schemas.reviews import Decision, Verdict

LISTED = ("review_id", "verdict", "subject", "relation", "object", "fact_id")


class Ledger:
    def __init__(self, decisions: Decisions, connection: duckdb.DuckDBPyConnection) -> None:
        self.decisions = decisions.read()
        self._by_fact: dict[str, list[Decision]] = defaultdict(list)
        self._found: dict[str, set[str]] = defaultdict(set)
        for review_id, fact_id in connection.sql(
            "select review_id, fact_id from reviews"
        ).fetchall():
            self._found[review_id] |= {fact_id} - {None}
        self.is_applied = self._found.keys() == {each.review_id for each in self.decisions}
        for decision in self.decisions:
            for fact_id in {decision.fact_id, *self._found.get(decision.review_id, ())}:
                self._by_fact[fact_id].append(decision)

    def latest(self, fact_id: str) -> Decision | None:
        decisions = self._by_fact.get(fact_id)
        return decisions[-1] if decisions else None

    def verdicts(self) -> dict[str, Verdict]:
        return {fact_id: decisions[-1].verdict for fact_id, decisions in self._by_fact.items()}

    def rows(self) -> list[dict[str, str | None]]:
        """Each decision, with the id that its fact has now: None if no text says it any more."""
        return [
            {name: getattr(each, name) for name in LISTED}
            | {"fact_id": min(self._found.get(each.review_id, [each.fact_id]), default=None)}
            for each in self.decisions
        ]

    def to_undo(self, fact_or_review_id: str) -> list[Decision]:
        """That one decision, or all decisions on that fact."""
        one = [each for each in self.decisions if each.review_id == fact_or_review_id]
        if decisions := one or self._by_fact.get(fact_or_review_id):
            return decisions
        raise FactmillError(f"no decision has the fact_id or review_id {fact_or_review_id!r}")

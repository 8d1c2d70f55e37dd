"""The answers to the page's requests. `get_*` only read; `post_*` need the page's own origin."""

from pathlib import PurePosixPath
from typing import Any

from factmill.explorer import browsing
from factmill.explorer.console import LANGUAGES, Console
from factmill.explorer.evidence import add_evidence
from factmill.explorer.importance import Shading
from factmill.explorer.keeper import Keeper
from factmill.explorer.snapshot import Row, Snapshot
from factmill.kb.results import fresh_cursor
from factmill.kb.review import sample
from factmill.kb.review.decisions import decide
from factmill.kb.storage import Storage
from factmill.schemas.errors import FactmillError

_DOCUMENTS_SHOWN = 5
_CONTEXT_CHARACTERS = 350
_DECISIONS_SHOWN = 20


class Explorer:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._keeper = Keeper(storage)
        self._console = Console(storage.location)
        self._shading = Shading(storage)

    def close(self) -> None:
        self._console.close()
        self._keeper.close()

    @property
    def _snapshot(self) -> Snapshot:
        return self._keeper.view.snapshot

    def get_state(self) -> Row:
        ledger = self._keeper.ledger()
        return {
            "name": PurePosixPath(self._storage.location).name,
            "verdicts": ledger.verdicts(),
            "is_applied": ledger.is_applied,
            "is_applying": self._keeper.is_applying,
            "trouble": self._keeper.trouble,
        }

    def get_overview(self) -> Row:
        return self._keeper.view.overview

    def get_search(self, text: str) -> Row:
        return {"hits": browsing.search(self._snapshot, text)}

    def get_entity(self, id: str) -> Row:
        return browsing.entity(self._snapshot, id)

    def get_facts(self, page: str = "0", **equal: str) -> Row:
        return browsing.facts(self._snapshot, _count(page), equal)

    def get_changes(self, page: str = "0") -> Row:
        return browsing.changes(self._snapshot, _count(page))

    def get_fact(self, id: str) -> Row:
        snapshot = self._snapshot
        if not (fact := browsing.by_id(snapshot, [id]).get(id)):
            raise FactmillError("This generation of the KB has no such fact.")
        add_evidence(snapshot, [fact], documents=_DOCUMENTS_SHOWN, margin=_CONTEXT_CHARACTERS)
        return fact

    def get_importance(self, fact_id: str, doc_id: str) -> Row:
        snapshot = self._snapshot
        fact = self.get_fact(fact_id)
        cited = (document for document in fact["documents"] if document["doc_id"] == doc_id)
        if not (document := next(cited, None)):
            raise FactmillError("That document is not among this fact's evidence.")
        return {"words": self._shading.words(snapshot.kb.generation, document)}

    def get_conflicts(self, reason: str | None = None, page: str = "0") -> Row:
        snapshot = self._snapshot
        pairs = browsing.conflicts(snapshot, reason, _count(page))
        sides = [side for pair in pairs for side in pair if side]
        add_evidence(snapshot, sides, documents=2, margin=0)
        return {"pairs": pairs, "page_size": browsing.CONFLICTS_PER_PAGE}

    def get_review(self) -> Row:
        ledger = self._keeper.ledger()
        review: Row = {"decisions": ledger.rows()[::-1][:_DECISIONS_SHOWN]}
        if drawn := sample.read_sample(self._storage):
            with fresh_cursor(self._snapshot.kb.connection) as cursor:
                review["undecided"] = sample.undecided(drawn, ledger, cursor)
            review["estimate"] = sample.estimate_precision(drawn, ledger)
        return review

    def post_sample(self, size: str) -> Row:
        with fresh_cursor(self._snapshot.kb.connection) as cursor:
            sample.draw_sample(self._storage, cursor, _count(size))
        return self.get_review()

    def post_decide(self, id: str, verdict: Any) -> Row:
        if verdict not in ("accepted", "rejected"):
            raise FactmillError("A verdict is accepted or rejected.")
        with fresh_cursor(self._snapshot.kb.connection) as cursor:
            self._keeper.decisions.add(decide(cursor, id, verdict))
        self._keeper.decisions_changed()
        return self.get_state()

    def post_undo(self, id: str) -> Row:
        self._keeper.decisions.remove(self._keeper.ledger().to_undo(id))
        self._keeper.decisions_changed()
        return self.get_state()

    def post_query(self, language: str, query: str) -> Row:
        if language not in LANGUAGES:
            raise FactmillError("A query is in sql or sparql.")
        return self._console.ask(language, query, self._snapshot.kb.generation)


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise FactmillError(f"{text!r} is not a whole number.")
    return int(text)

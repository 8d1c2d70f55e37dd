"""Each decision is a file of its own, so that making one needs no lock, even during an update."""

import tempfile
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

import duckdb
import orjson

from factmill.kb.storage import Storage
from factmill.schemas.errors import FactmillError
from factmill.schemas.keys import content_key
from factmill.schemas.reviews import Decision, Verdict, Wording

FOLDER = "reviews/decisions"
_DOCUMENTS_KEPT = 20
_TRIPLE = ("fact_id", "subject_id", "subject", "relation_id", "relation", "object_id", "object")

_WORDINGS = f"""
    select doc_id,
        arg_max(text, (length(text), text)) filter (entity_id = $subject) as subject_name,
        arg_max(text, (length(text), text)) filter (entity_id = $object) as object_name
    from mentions
    where entity_id in ($subject, $object) and doc_id in (
        select doc_id from evidence where fact_id = $fact
        group by doc_id order by max(confidence) desc, doc_id limit {_DOCUMENTS_KEPT}
    )
    group by doc_id
    having subject_name is not null and object_name is not null
    order by doc_id
"""


class Decisions:
    """The stored decisions. Their files never change, so each is read once."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._known: dict[str, Decision] = {}

    def read(self) -> list[Decision]:
        """Oldest first."""
        listed = map(PurePosixPath, self._storage.sizes(FOLDER))
        names = sorted(str(name) for name in listed if name.match("[!.]*.json"))
        if new := [name for name in names if name not in self._known]:
            with tempfile.TemporaryDirectory() as scratch:
                paths = self._storage.fetch(new, Path(scratch))
                self._known |= zip(new, map(self._parse, new, paths), strict=True)
        return [self._known[name] for name in names]

    def add(self, decision: Decision) -> None:
        with self._storage.create(_name(decision)) as path:
            path.write_bytes(orjson.dumps(decision, option=orjson.OPT_INDENT_2))

    def remove(self, decisions: Sequence[Decision]) -> None:
        self._storage.delete(map(_name, decisions))

    def _parse(self, name: str, path: Path) -> Decision:
        try:
            fields = orjson.loads(path.read_bytes())
            wordings = [Wording(**wording) for wording in fields["wordings"]]
            return Decision(**fields | {"wordings": wordings})
        except (ValueError, KeyError, TypeError) as error:
            where = f"{self._storage.location}/{name}"
            raise FactmillError(f"{where} is not a decision: mend or delete it") from error


def decide(connection: duckdb.DuckDBPyConnection, fact_id: str, verdict: Verdict) -> Decision:
    """A decision on a row of `facts` or `conflicts`, not yet stored."""
    columns = ", ".join(_TRIPLE)
    either = f"select {columns} from facts union all select {columns} from conflicts"
    row = connection.execute(f"from ({either}) where fact_id = ?", [fact_id]).fetchone()
    if row is None:
        raise FactmillError(f"no row of facts or conflicts has the fact_id {fact_id!r}")
    fact = dict(zip(_TRIPLE, row, strict=True))
    ids = {"fact": fact_id, "subject": fact["subject_id"], "object": fact["object_id"]}
    wordings = [
        Wording(doc_id=doc_id, subject_name=subject_name, object_name=object_name)
        for doc_id, subject_name, object_name in connection.execute(_WORDINGS, ids).fetchall()
    ]
    review_id = f"{timestamp()}-{uuid.uuid4().hex[:4]}"
    return Decision(review_id=review_id, verdict=verdict, wordings=wordings, **fact)


def decisions_key(decisions: Sequence[Decision]) -> str | None:
    return content_key(decisions) if decisions else None


def timestamp() -> str:
    """What a `review_id` made now would start with."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}"


def _name(decision: Decision) -> str:
    return f"{FOLDER}/{decision.review_id}.json"

"""Taking decisions into the tables: the corpus-wide pass again, with no model and no Ray."""

import dataclasses
import os
from collections.abc import Sequence
from contextlib import ExitStack

from factmill.kb import knowledge_base
from factmill.kb.generations import write_generation
from factmill.kb.review.decisions import Decisions, decide, decisions_key
from factmill.kb.review.ledger import Ledger
from factmill.kb.settings import Settings
from factmill.kb.storage import Storage
from factmill.kb.writer import Writer, open_writer
from factmill.schemas.errors import FactmillError

# They tell of the last update, which a decision is not.
_TABLES_KEPT = ("changes", "skipped")
_COUNTS_KEPT = (*_TABLES_KEPT, "facts_added", "facts_removed", "facts_changed")


def review(
    kb: str | os.PathLike[str],
    *,
    accept: Sequence[str] = (),
    reject: Sequence[str] = (),
    undo: Sequence[str] = (),
) -> bool:
    """Store decisions on these fact ids, all or none, and say whether the tables show them yet.

    They do not while another process writes to the KB, which takes them in when it ends.
    """
    accept, reject, undo = (
        [ids] if isinstance(ids, str) else ids for ids in (accept, reject, undo)
    )
    with knowledge_base.open(kb) as opened:
        decisions = Decisions(opened.storage)
        ledger = Ledger(decisions, opened.connection)
        undone = [decision for id in undo for decision in ledger.to_undo(id)]
        made = [decide(opened.connection, id, "accepted") for id in accept]
        made += [decide(opened.connection, id, "rejected") for id in reject]
    decisions.remove(undone)
    for decision in made:
        decisions.add(decision)
    return apply_decisions(opened.storage)


def apply_decisions(storage: Storage) -> bool:
    """False if another process is writing to the KB."""
    with ExitStack() as stack:
        try:
            writer = stack.enter_context(open_writer(storage))
        except FactmillError:
            return False
        take_in_decisions(writer)
    return True


def take_in_decisions(writer: Writer) -> None:
    """Amend the current generation, so that `rollback` still undoes the last update."""
    decisions = Decisions(writer.storage)
    while (old := writer.manifest.current) and old.reviews != decisions_key(decisions.read()):
        before = dataclasses.replace(old, number=old.number - 1)
        new = write_generation(writer.storage, Settings.from_dict(old.settings), old.layers, before)
        tables = new.tables | {name: old.tables[name] for name in _TABLES_KEPT}
        counts = new.counts | {name: old.counts[name] for name in _COUNTS_KEPT}
        writer.amend(dataclasses.replace(new, created=old.created, tables=tables, counts=counts))

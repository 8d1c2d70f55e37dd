"""Keeps the explorer on the current generation, and has decisions taken into the tables."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

import duckdb

from factmill.explorer import browsing
from factmill.explorer.snapshot import Row, Snapshot
from factmill.kb.results import fresh_cursor
from factmill.kb.review.applying import apply_decisions
from factmill.kb.review.decisions import Decisions
from factmill.kb.review.ledger import Ledger
from factmill.kb.storage import Storage
from factmill.kb.store import current_generation
from factmill.schemas.errors import FactmillError

SECONDS_BETWEEN_LOOKS = 1.0


@dataclass(frozen=True)
class View:
    snapshot: Snapshot
    overview: Row


class Keeper:
    """Works in a thread of its own, so that no request waits for it."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.decisions = Decisions(storage)
        self.view = self._load()
        self.trouble: str | None = None
        self._changes = self._changes_applied = 0
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._thread.start()

    def ledger(self) -> Ledger:
        with fresh_cursor(self.view.snapshot.kb.connection) as cursor:
            return Ledger(self.decisions, cursor)

    def decisions_changed(self) -> None:
        self._changes += 1

    @property
    def is_applying(self) -> bool:
        return self._changes != self._changes_applied

    def close(self) -> None:
        """Waits until the last decisions have been applied, or have failed to be."""
        self._closed.set()
        self._thread.join()

    def _load(self) -> View:
        snapshot = Snapshot(self._storage)
        return View(snapshot, browsing.overview(snapshot))

    def _keep(self) -> None:
        while not self._closed.wait(SECONDS_BETWEEN_LOOKS):
            self._attempt(self._catch_up)
        if self.is_applying:
            self._attempt(lambda: apply_decisions(self._storage))

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
            self.trouble = None
        except (FactmillError, OSError, duckdb.Error) as error:  # The next look tries again.
            self.trouble = str(error)

    def _catch_up(self) -> None:
        changes = self._changes
        self._follow()
        if self.is_applying:
            if not apply_decisions(self._storage):
                raise FactmillError("an update is running.")
            self._follow()
            self._changes_applied = changes

    def _follow(self) -> None:
        if current_generation(self._storage) != self.view.snapshot.kb.generation:
            self.view = self._load()

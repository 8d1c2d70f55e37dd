"""A reviewer's decision, tied to what the text said so that it outlives the fact's id."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["accepted", "rejected"]


@dataclass(frozen=True, kw_only=True)
class Wording:
    """The fullest names by which one of a fact's documents called its two entities."""

    doc_id: str
    subject_name: str
    object_name: str


@dataclass(frozen=True, kw_only=True)
class Decision:
    review_id: str
    """Sorts by time. Of two decisions on one fact, the later counts."""
    verdict: Verdict
    fact_id: str
    subject_id: str
    subject: str
    relation_id: str
    relation: str
    object_id: str
    object: str
    wordings: Sequence[Wording]

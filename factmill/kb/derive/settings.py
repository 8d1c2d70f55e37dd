"""Everything besides the stored parts that the published tables depend on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from factmill.schemas.model import Calibration
from factmill.schemas.relations import RelationSet
from factmill.schemas.reviews import Decision

_UNCALIBRATED = Calibration()


@dataclass(frozen=True, kw_only=True)
class DeriveSettings:
    relation_set: RelationSet
    language: str = "en"
    given_entities: Calibration = _UNCALIBRATED
    """For documents whose entities came with the input."""
    predicted_entities: Calibration = _UNCALIBRATED
    min_confidence: float | None = None
    """None stands for the probability of the calibration's threshold."""
    ids: Path | None = None
    """A file that `import_ids` wrote. The next two are likewise their importers'."""
    reference: Path | None = None
    aliases: Path | None = None
    decisions: Sequence[Decision] = ()

"""A random sample of the facts. The share of it that a reviewer accepts is the KB's precision."""

import math
import uuid
from dataclasses import dataclass
from statistics import NormalDist

import duckdb
import orjson

from factmill.kb.review.decisions import timestamp
from factmill.kb.review.ledger import Ledger
from factmill.kb.storage import Storage
from factmill.schemas.errors import FactmillError

SAMPLE_FILE = "reviews/sample.json"
DEFAULT_SIZE = 100
LARGEST_SIZE = 10_000
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, kw_only=True)
class Sample:
    generation: int
    drawn: str
    fact_ids: list[str]
    """In random order, so that the first few are a random sample too."""


@dataclass(frozen=True, kw_only=True)
class Estimate:
    generation: int
    sample_size: int
    accepted: int
    rejected: int
    precision: float | None
    low: float
    """With `high`, Wilson's 95% interval."""
    high: float


def draw_sample(storage: Storage, connection: duckdb.DuckDBPyConnection, size: int) -> Sample:
    """It takes the place of any earlier sample. The decisions on that stay."""
    if not 1 <= size <= LARGEST_SIZE:
        raise FactmillError(f"a sample has from 1 to {LARGEST_SIZE} facts, not {size}")
    query = "select fact_id from facts order by hash(fact_id || ?) limit ?"
    rows = connection.execute(query, [uuid.uuid4().hex, size]).fetchall()
    if not rows:
        raise FactmillError(f"{storage.location} has no facts to sample")
    [(generation,)] = connection.execute("select number from generation").fetchall()
    sample = Sample(
        generation=generation, drawn=timestamp(), fact_ids=[fact_id for (fact_id,) in rows]
    )
    with storage.create(SAMPLE_FILE) as path:
        path.write_bytes(orjson.dumps(sample))
    return sample


def read_sample(storage: Storage) -> Sample | None:
    data = storage.read(SAMPLE_FILE)
    return Sample(**orjson.loads(data)) if data else None


def undecided(sample: Sample, ledger: Ledger, connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The sample's facts that wait for a decision, but for those that an update took away."""
    waiting = [fact_id for fact_id in sample.fact_ids if not ledger.latest(fact_id)]
    query = """
        select fact_id from (select fact_id from facts union all select fact_id from conflicts)
        where fact_id in (select unnest(?::varchar[]))
    """
    present = set(connection.execute(query, [waiting]).fetchall())
    return [fact_id for fact_id in waiting if (fact_id,) in present]


def estimate_precision(sample: Sample, ledger: Ledger) -> Estimate:
    decisions = [ledger.latest(fact_id) for fact_id in sample.fact_ids]
    if not all(decisions):
        # Facts that were accepted before the draw count only as far as the reviewer has come:
        # taken all at once, they would flatter a review that is under way.
        while decisions and not (decisions[-1] and decisions[-1].review_id > sample.drawn):
            decisions.pop()
    verdicts = [decision.verdict for decision in decisions if decision]
    accepted, rejected = verdicts.count("accepted"), verdicts.count("rejected")
    low, high = wilson_interval(accepted, accepted + rejected)
    return Estimate(
        generation=sample.generation,
        sample_size=len(sample.fact_ids),
        accepted=accepted,
        rejected=rejected,
        precision=accepted / (accepted + rejected) if accepted + rejected else None,
        low=low,
        high=high,
    )


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    if not trials:
        return 0.0, 1.0
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    reach = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return round(centre - reach, 6) + 0.0, round(centre + reach, 6)

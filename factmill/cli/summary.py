"""What the jobs say when they end."""

import shlex
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from factmill.cli.controls import printable

if TYPE_CHECKING:
    from factmill.pipeline.run import Report

_QUERY = "select subject, relation, object, confidence from facts order by confidence desc limit 20"
_REASONS_SHOWN = 5


def run_and_summarise(job: Callable[[], "Report"], kb: str, *, dry_run: bool = False) -> None:
    from factmill.pipeline.run import CutShortInputError

    try:
        report = job()
    except CutShortInputError as error:
        _summarise(error.report, kb, dry_run)
        raise
    _summarise(report, kb, dry_run)


def print_skipped(counts: Mapping[str, int]) -> None:
    for reason, count in counts.items():
        print(f"Skipped: {count:,} × {printable(reason)}")


def _summarise(report: "Report", kb: str, dry_run: bool) -> None:
    documents = report.documents
    print(
        f"{'Would be' if dry_run else 'Documents'}: {documents.added:,} added, "
        f"{documents.changed:,} changed, {documents.removed:,} removed, "
        f"{documents.unchanged:,} unchanged; {documents.for_models:,} for the models"
    )
    if dry_run or report.generation is None:
        return
    if not report.committed:
        print(f"{kb} is up to date, at generation {report.generation.number}.")
        return
    counts = report.generation.counts
    changes = ", ".join(
        f"{counts[f'facts_{kind}']:,} {kind}" for kind in ("added", "changed", "removed")
    )
    print(
        f"Facts: {counts['facts']:,}" + (f" ({changes})" if report.generation.number > 1 else ""),
        end="",
    )
    print(f", with {counts['entities']:,} entities and {counts['conflicts']:,} conflicts")
    if counts["skipped"]:
        print(f"Skipped: {_skipped(kb)}")
    rate = f", {documents.for_models / report.seconds:,.1f} documents/s" * bool(
        documents.for_models
    )
    print(f"Time: {report.seconds:,.1f} s{rate} ({_shares(report.stage_seconds)})")
    if report.worker_seconds:
        print(f"Extracting: {_shares(report.worker_seconds)}")
    print(f'\nTry: factmill query {shlex.quote(kb)} "{_QUERY}"')


def _skipped(kb: str) -> str:
    import factmill

    with factmill.open(kb) as opened:
        query = "select count(*), reason from skipped group by reason order by 1 desc, reason"
        reasons = opened.sql(query).fetchall()
    shown = [f"{count:,} × {printable(reason)}" for count, reason in reasons[:_REASONS_SHOWN]]
    return "; ".join(shown + ["more in the table `skipped`"] * (len(reasons) > _REASONS_SHOWN))


def _shares(seconds: Mapping[str, float]) -> str:
    total = sum(seconds.values())
    return ", ".join(f"{name} {part / total:.0%}" for name, part in seconds.items())

"""Reading dumps: speed beside wikiextractor, and how clean and complete the leads are.

    python -m benchmarks.reader DUMP.xml.bz2... [--peer PYTHON]

PYTHON is an interpreter that has wikiextractor, which is AGPL and so is kept in an environment
of its own. Times are CPU seconds, the least of three runs, without either program's start-up.
"""

import argparse
import bz2
import re
import resource
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import mwparserfromhell

from factmill.pipeline.sources import ReadOptions, bzip2, dump_xml, open_sources
from factmill.pipeline.sources.protocols import CutShortError, Record
from factmill.pipeline.sources.wiki import Article

RUNS = 3
DEBRIS = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|''|==|__|\||</?[a-zA-Z][^>]*>|&#?\w+;|\b\d+px\b"  # Markup.
    r"|[(（\[] *[,;:、)）\]]|[,;:、] *[)）]|\"\"|, ?,|^[,;:]",  # What holes leave.
    re.M,
)


def records(dump: Path, sections: Literal["lead", "all"]) -> Iterator[Record]:
    for source in open_sources(dump, ReadOptions(sections=sections)):
        for shard in source.shards():
            with suppress(CutShortError):
                yield from shard.records()


def count_articles(dump: Path, sections: Literal["lead", "all"]) -> int:
    return sum(record.page().redirect is None for record in records(dump, sections))


def decompress(dump: Path) -> int:
    with dump.open("rb") as file:
        return sum(len(content) for _, content in bzip2.blocks(file, 0))


def extract_with_peer(python: str, dump: Path) -> None:
    """In its fastest mode, which expands no templates."""
    command = [python, "-m", "wikiextractor.WikiExtractor", str(dump), "--json", "--no-templates"]
    subprocess.run([*command, "--processes=1", "-q", "-o-"], stdout=subprocess.DEVNULL, check=True)


def cpu_seconds(work: Callable[[], object]) -> float:
    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    def run() -> float:
        start = clock()
        work()
        return clock() - start

    return min(run() for _ in range(RUNS))


def report_speed(dump: Path, peer: str | None) -> None:
    articles = count_articles(dump, "lead")
    lead = cpu_seconds(lambda: count_articles(dump, "lead"))
    full = cpu_seconds(lambda: count_articles(dump, "all"))
    share = cpu_seconds(lambda: decompress(dump)) / lead
    print(f"{dump.name}: {articles:,} articles")
    print(f"  leads          {articles / lead:7,.0f} a second, {share:.0%} of it bz2")
    print(f"  full text      {articles / full:7,.0f} a second")
    if peer:
        with tempfile.TemporaryDirectory() as folder:
            empty = Path(folder, "empty.xml.bz2")
            empty.write_bytes(bz2.compress(b"<mediawiki>\n</mediawiki>\n"))
            start_up = cpu_seconds(lambda: extract_with_peer(peer, empty))
        theirs = cpu_seconds(lambda: extract_with_peer(peer, dump)) - start_up
        print(f"  wikiextractor  {articles / theirs:7,.0f} a second")
        print(f"  ratio          {theirs / lead:.1f} for leads, {theirs / full:.1f} for full text")


def report_quality(dumps: list[Path]) -> None:
    leads = uses = 0
    unknown: Counter[str] = Counter()
    flawed = []
    for record in (record for dump in dumps for record in records(dump, "lead")):
        page = record.page()
        if page.content and isinstance(record, Article):
            leads += 1
            uses += count_lead_templates(dump_xml.revision_text(record.raw.revision) or "")
            unknown.update(page.content.unknown_templates)
            if DEBRIS.search(page.content.text):
                flawed.append(page.title)
    print(
        f"{len(flawed)} of {leads:,} leads ({len(flawed) / leads:.2%}) look flawed: {flawed[:10]}"
    )
    print(f"{1 - unknown.total() / uses:.2%} of {uses:,} template uses have a rule")
    print(f"commonest without one: {unknown.most_common(5)}")


def count_lead_templates(wikitext: str) -> int:
    """Only the outermost: the citations in references and infoboxes would flatter the share."""
    lead = mwparserfromhell.parse(wikitext.partition("\n==")[0], skip_style_tags=True)
    return len(lead.filter_templates(recursive=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", nargs="+", type=Path)
    parser.add_argument("--peer", metavar="PYTHON")
    arguments = parser.parse_args()
    for dump in arguments.dumps:
        report_speed(dump, arguments.peer)
    report_quality(arguments.dumps)


if __name__ == "__main__":
    main()

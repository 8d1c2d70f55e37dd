"""How fast a KB leaves as RDF, against rdflib and Oxigraph: `python -m benchmarks.export KB`.

factmill starts from the KB's tables. The peers start from a sample of the same triples as
Python strings, so they are spared the joins; "graph given" also spares rdflib making its graph.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import pyoxigraph
import rdflib

import factmill
from factmill.cli.output import print_rows

PEER_TRIPLES = 100_000
RUNS = 3

Rows = list[tuple[str, str, str, str | None, str | None]]


def cpu_seconds(write: Callable[[Path], object], path: Path) -> float:
    """The best of a few runs, over all threads."""
    seconds = []
    for _ in range(RUNS):
        path.unlink(missing_ok=True)
        start = time.process_time()
        write(path)
        seconds.append(time.process_time() - start)
    return min(seconds)


def peer_rates(sample: bytes, path: Path) -> dict[str, float]:
    rows = [
        (s.value, p.value, o.value, getattr(o, "language", None), getattr(o, "datatype", None))
        for s, p, o, _ in pyoxigraph.parse(sample, pyoxigraph.RdfFormat.N_TRIPLES)
    ]
    rows = [(s, p, o, language, kind and kind.value) for s, p, o, language, kind in rows]
    graph = rdflib_graph(rows)
    writers: dict[str, Callable[[Path], object]] = {
        "rdflib .nt": lambda path: rdflib_graph(rows).serialize(path, "nt", encoding="utf-8"),
        "rdflib .nt, graph given": lambda path: graph.serialize(path, "nt", encoding="utf-8"),
        "pyoxigraph .nt": lambda path: pyoxigraph.serialize(oxigraph_triples(rows), path),
    }
    return {name: len(rows) / cpu_seconds(write, path) for name, write in writers.items()}


def rdflib_graph(rows: Rows) -> rdflib.Graph:
    graph, iri = rdflib.Graph(), rdflib.URIRef
    for s, p, o, language, datatype in rows:
        term = rdflib.Literal(o, language, None if language else datatype) if datatype else iri(o)
        graph.add((iri(s), iri(p), term))
    return graph


def oxigraph_triples(rows: Rows) -> Iterator[pyoxigraph.Triple]:
    iri, literal = pyoxigraph.NamedNode, pyoxigraph.Literal
    for s, p, o, language, datatype in rows:
        term = literal(o, language=language, datatype=iri(datatype)) if datatype else iri(o)
        yield pyoxigraph.Triple(iri(s), iri(p), term)


def main(location: str) -> None:
    with factmill.open(location) as kb, tempfile.TemporaryDirectory() as folder:
        seconds = {
            f"factmill {suffix}": cpu_seconds(kb.export, Path(folder, f"kb{suffix}"))
            for suffix in (".nt", ".ttl", ".jsonld", ".nt.gz")
        }
        with Path(folder, "kb.nt").open("rb") as lines:
            triples = sum(1 for _ in lines)
            lines.seek(0)
            sample = b"".join(islice(lines, 0, None, -(-triples // PEER_TRIPLES)))
        rates = {name: triples / taken for name, taken in seconds.items()}
        rates |= peer_rates(sample, Path(folder, "peer.nt"))
    print(f"{triples:,} triples", file=sys.stderr)
    rows = [(name, round(rate), rate / rates["rdflib .nt"]) for name, rate in rates.items()]
    print_rows(["writer", "triples per CPU-second", "times rdflib"], rows, "table")


if __name__ == "__main__":
    main(sys.argv[1])

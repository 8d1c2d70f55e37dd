"""How long the explorer takes to answer, over HTTP: `python -m benchmarks.explorer KB`."""

import statistics
import sys
import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import orjson

import factmill
from factmill.cli.output import print_rows
from factmill.explorer.app import Explorer
from factmill.explorer.server import Server

TRIES = 20


def requests(kb: factmill.KnowledgeBase) -> dict[str, list[dict[str, str]]]:
    """Random cases of each request, and the heaviest: hubs, one-letter searches and misses."""

    def column(query: str) -> list[str]:
        return [value for (value,) in kb.sql(f"{query} limit {TRIES}").fetchall()]

    labels = column("select subject from facts order by hash(fact_id)")
    subjects = column("select subject_id from facts order by hash(fact_id)")
    hubs = column("select object_id from facts group by all order by count(*) desc")
    relations = column("select relation_id from facts group by all order by count(*) desc")
    facts = column("select fact_id from facts order by hash(fact_id)")
    return {
        "overview": [{}] * TRIES,
        "search": [{"text": text} for label in labels for text in (label[0], label, f"{label}qx")],
        "entity": [{"id": entity_id} for entity_id in subjects + hubs],
        "fact": [{"id": fact_id} for fact_id in facts],
        "facts": [{}, *({"relation_id": relation_id} for relation_id in relations)],
        "conflicts": [{"page": str(page)} for page in range(TRIES)],
    }


def milliseconds(server: Server, path: str, body: dict[str, str] | None = None) -> float:
    start = time.perf_counter()
    with closing(HTTPConnection(*server.socket.getsockname())) as client:
        method, content = ("POST", orjson.dumps(body)) if body else ("GET", None)
        client.request(method, f"/api/{path}", content, {"Content-Type": "application/json"})
        response = client.getresponse()
        if response.read() and response.status != 200:
            raise SystemExit(f"{path} failed")
    return 1000 * (time.perf_counter() - start)


def main(location: str) -> None:
    with factmill.open(location) as kb:
        cases, storage, facts = requests(kb), kb.storage, kb.generation.counts["facts"]
    start = time.perf_counter()
    with Server(0) as server, closing(Explorer(storage)) as server.explorer:
        print(f"{facts:,} facts, ready in {time.perf_counter() - start:.1f} s", file=sys.stderr)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        times = {
            name: [milliseconds(server, f"{name}?{urlencode(case)}") for case in cases[name]]
            for name in cases
        }
        query = {"language": "sql", "query": "select relation, count(*) from facts group by all"}
        times["query"] = [milliseconds(server, "query", query) for _ in range(TRIES)]
        server.shutdown()
    rows = [(name, round(statistics.median(ms)), round(max(ms))) for name, ms in times.items()]
    print_rows(["request", "median ms", "slowest ms"], rows, "table")


if __name__ == "__main__":
    main(sys.argv[1])

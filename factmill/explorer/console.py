"""The SQL and SPARQL box. Its queries run in another process, which can be stopped."""

import multiprocessing
import signal
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection

import duckdb
import orjson

from factmill.explorer.snapshot import Row
from factmill.kb import knowledge_base
from factmill.kb.cells import to_json
from factmill.kb.manifest import Generation
from factmill.kb.rdf.sparql import as_result
from factmill.kb.results import Result, run_sql, sql_errors
from factmill.schemas.errors import FactmillError

SECONDS = 20
ROWS = 1000
_STARTED = None

Runner = Callable[[str], Result]

# With external access off alone, SQL could still read kb.duckdb and the spill folder as files.
_LOCK_DOWN = """
    set python_enable_replacements = false;
    set enable_external_access = false;
    set disabled_filesystems = 'LocalFileSystem';
    set lock_configuration = true;
"""


class Console:
    def __init__(self, location: str) -> None:
        self._location = location
        self._turn = threading.Lock()
        self._start()

    def ask(self, language: str, query: str, generation: Generation) -> Row:
        with self._turn:
            try:
                self._pipe.send((language, query, generation))
                # Loading the triples comes first, and is not timed.
                if (answer := self._pipe.recv()) is not _STARTED:
                    return _unpack(answer)
                if self._pipe.poll(SECONDS):
                    return _unpack(self._pipe.recv())
                cause = f"The query was stopped after {SECONDS} s. `factmill query` has no limit."
            except (EOFError, OSError):
                cause = "The query's process died, perhaps for lack of memory."
            self.close()
            self._start()
            raise FactmillError(cause)

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()
        self._scratch.cleanup()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        # A process that is killed cannot tidy up after itself.
        self._scratch = tempfile.TemporaryDirectory(prefix="factmill-")
        arguments = self._location, self._scratch.name, theirs
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        theirs.close()


def _unpack(answer: str | FactmillError) -> Row:
    if isinstance(answer, FactmillError):
        raise answer
    return {"result": orjson.Fragment(answer)}


def _serve(location: str, scratch: str, pipe: Connection) -> None:
    tempfile.tempdir = scratch
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    runners: dict[str, Runner] = {}
    opened = None
    with suppress(EOFError, BrokenPipeError):  # The server has gone.
        while True:
            language, query, generation = pipe.recv()
            if generation != opened:
                runners, opened = {}, generation
            try:
                if language not in runners:
                    runners[language] = LANGUAGES[language](knowledge_base.open(location))
                pipe.send(_STARTED)
                columns, rows = runners[language](query)
                shown = list(islice(rows, ROWS + 1))
                pipe.send(
                    to_json({"columns": columns, "rows": shown[:ROWS], "more": shown[ROWS:] != []})
                )
            except (FactmillError, OSError) as error:
                pipe.send(FactmillError(str(error)))


def _sql_runner(kb: knowledge_base.KnowledgeBase) -> Runner:
    kb.connection.execute(_LOCK_DOWN)

    def run(query: str) -> Result:
        with sql_errors():
            kinds = [statement.type for statement in kb.connection.extract_statements(query)]
        if kinds != [duckdb.StatementType.SELECT]:
            raise FactmillError("This box runs one SELECT at a time, and changes nothing.")
        return run_sql(kb.connection, query)

    return run


def _sparql_runner(kb: knowledge_base.KnowledgeBase) -> Runner:
    kb.sparql("ask {}")
    return lambda query: as_result(kb.sparql(query))


LANGUAGES = {"sql": _sql_runner, "sparql": _sparql_runner}

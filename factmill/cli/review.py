"""`factmill review`"""

import argparse
import dataclasses
import sys
from collections.abc import Callable, Sequence

from factmill.cli import revise
from factmill.cli.controls import printable
from factmill.cli.output import FORMATS, print_rows
from factmill.kb import knowledge_base
from factmill.kb.knowledge_base import KnowledgeBase
from factmill.kb.review import sample
from factmill.kb.review.applying import review
from factmill.kb.review.decisions import Decisions, decide
from factmill.kb.review.ledger import LISTED, Ledger
from factmill.schemas.errors import FactmillError
from factmill.schemas.reviews import Verdict

_ANSWERS: dict[str, Verdict] = {"y": "accepted", "n": "rejected"}
_QUESTIONS = """
    select fact_id, subject, relation, object, title, sentences
    from (select unnest($ids::varchar[]) as fact_id, generate_subscripts($ids::varchar[], 1) as n)
    join (from facts union all by name from conflicts) using (fact_id)
    join (
        select distinct on (fact_id) fact_id, doc_id,
            string_agg(sentence, ' ' order by start_char) as sentences
        from evidence where fact_id in (select unnest($ids::varchar[]))
        group by fact_id, doc_id order by fact_id, max(confidence) desc, doc_id
    ) using (fact_id)
    join documents using (doc_id)
    order by n
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def add(name: str, summary: str, act: Callable[..., None]) -> argparse.ArgumentParser:
        action = actions.add_parser(name, help=summary, description=summary)
        action.add_argument("kb", metavar="KB", help="a KB's folder or s3:// URL")
        action.set_defaults(act=act, action=name)
        return action

    for name, summary in [
        ("accept", "keep facts, whatever they conflict with"),
        ("reject", "move facts to conflicts"),
    ]:
        add(name, summary, _change).add_argument("ids", nargs="+", metavar="FACT_ID")
    add("undo", "take decisions back", _change).add_argument(
        "ids", nargs="+", metavar="ID", help="a review_id, or a fact_id for all decisions on it"
    )
    listing = add("list", "show the decisions", _list)
    sampling = add("sample", "judge a random sample of the facts, or go on judging it", _sample)
    sampling.add_argument(
        "--size",
        type=int,
        metavar="N",
        help=f"draw a new sample of N facts (the first has {sample.DEFAULT_SIZE} by default)",
    )
    precision = add("precision", "show the precision that the judged sample gives", _precision)
    for action in (listing, sampling, precision):
        action.add_argument("--format", choices=FORMATS, default="table", help="default: table")
    revise.add_actions(actions)


def run(arguments: argparse.Namespace) -> None:
    arguments.act(arguments)


def _change(arguments: argparse.Namespace) -> None:
    _review(arguments.kb, **{arguments.action: arguments.ids})


def _review(location: str, **changes: Sequence[str]) -> None:
    if review(location, **changes):
        print("Saved, and in the tables.", file=sys.stderr)
    else:
        print("Saved. The KB is being updated, and the tables will follow.", file=sys.stderr)


def _list(arguments: argparse.Namespace) -> None:
    with knowledge_base.open(arguments.kb) as kb:
        print_rows(LISTED, ([*row.values()] for row in _ledger(kb).rows()), arguments.format)


def _sample(arguments: argparse.Namespace) -> None:
    with knowledge_base.open(arguments.kb) as kb:
        drawn = sample.read_sample(kb.storage)
        if drawn is None or arguments.size is not None:
            size = sample.DEFAULT_SIZE if arguments.size is None else arguments.size
            drawn = sample.draw_sample(kb.storage, kb.connection, size)
        questions = kb.sql(_QUESTIONS, {"ids": sample.undecided(drawn, _ledger(kb), kb.connection)})
        if arguments.format != "table" or not (sys.stdin.isatty() and sys.stdout.isatty()):
            print_rows(questions.columns, questions.fetchall(), arguments.format)
            return
        _ask(kb, questions.fetchall())
    _review(arguments.kb)
    _precision(arguments)


def _ask(kb: KnowledgeBase, questions: Sequence[Sequence[str]]) -> None:
    """Each answer is stored at once, so the reviewer may stop at any point."""
    for number, (fact_id, *triple, title, sentences) in enumerate(questions, 1):
        print(f"\n{number} of {len(questions)}: {printable(' | '.join(triple))}")
        print(f"  {printable(title)}: {printable(sentences)}")
        answer = None
        while answer not in (*_ANSWERS, "s"):
            try:
                answer = input("Does the text state this? (y)es, (n)o, (s)kip, (q)uit: ")
            except (EOFError, KeyboardInterrupt):
                return
            if (answer := answer.strip().lower()[:1]) == "q":
                return
        if verdict := _ANSWERS.get(answer):
            Decisions(kb.storage).add(decide(kb.connection, fact_id, verdict))


def _precision(arguments: argparse.Namespace) -> None:
    with knowledge_base.open(arguments.kb) as kb:
        if not (drawn := sample.read_sample(kb.storage)):
            raise FactmillError("no sample has been drawn: run `factmill review sample` first")
        estimate = dataclasses.asdict(sample.estimate_precision(drawn, _ledger(kb)))
    print_rows([*estimate], [[*estimate.values()]], arguments.format)


def _ledger(kb: KnowledgeBase) -> Ledger:
    return Ledger(Decisions(kb.storage), kb.connection)

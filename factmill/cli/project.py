"""`factmill project`"""

import argparse

import factmill
from factmill.cli.output import print_rows
from factmill.cli.revise import add_json_option, print_report

_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    summary = "write a data set as XML-tagged text, for a machine translator"
    export = actions.add_parser("export", help=summary, description=summary)
    export.add_argument("data", metavar="DATA", help="labelled documents in DocRED's layout")
    export.add_argument("--out", required=True, metavar="FILE", help="such as tagged.xml")
    export.set_defaults(act=_export)

    summary = "read the translation back, as a data set with the same labels"
    back = actions.add_parser("import", help=summary, description=summary)
    back.add_argument("data", metavar="DATA", help="the documents that were exported")
    back.add_argument("translation", metavar="TRANSLATION", help="the translated file, in UTF-8")
    back.add_argument("--language", required=True, metavar="CODE", help="such as ja or de")
    back.add_argument("--out", required=True, metavar="FILE", help="such as translated.json")
    add_json_option(back)
    back.set_defaults(act=_import)


def run(arguments: argparse.Namespace) -> None:
    arguments.act(arguments)


def _export(arguments: argparse.Namespace) -> None:
    sentences = factmill.project_export(arguments.data, arguments.out)
    print(f"Wrote {sentences:,} sentences to {arguments.out}. Translate it, keeping the tags.")


def _import(arguments: argparse.Namespace) -> None:
    report = factmill.project_import(
        arguments.data, arguments.translation, arguments.out, language=arguments.language
    )
    lost = [tag._asdict() for tag in report.lost_tags]
    print_report(vars(report) | {"lost_tags": lost}, as_json=arguments.json)
    if lost and not arguments.json:
        print()
        print_rows(report.lost_tags[0]._fields, report.lost_tags[:_LISTED], "table")
        if len(lost) > _LISTED:
            print(f"and {len(lost) - _LISTED:,} more lost tags, which --json lists")

"""`factmill explore`"""

import argparse
import sys
import webbrowser
from contextlib import closing, suppress

from factmill.explorer.app import Explorer
from factmill.explorer.server import Server
from factmill.kb.storage import open_storage
from factmill.schemas.errors import FactmillError

DEFAULT_PORT = 8765


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kb", metavar="KB", help="a KB's folder or s3:// URL")
    parser.add_argument(
        "--port", type=int, metavar="N", help=f"default: {DEFAULT_PORT} if it is free, else any"
    )
    parser.add_argument("--open", action="store_true", help="open the page in your browser")


def run(arguments: argparse.Namespace) -> None:
    storage = open_storage(arguments.kb)
    with (
        _listen(arguments.port) as server,
        closing(Explorer(storage)) as server.explorer,
    ):
        print(server.url, flush=True)
        print("Open that address in a browser. Ctrl-C stops the explorer.", file=sys.stderr)
        if arguments.open:
            webbrowser.open(server.url)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
        if server.explorer.get_state()["is_applying"]:
            print("Taking your last decisions into the tables.", file=sys.stderr)


def _listen(port: int | None) -> Server:
    try:
        return Server(DEFAULT_PORT if port is None else port)
    except (OSError, OverflowError) as error:
        if port is None:
            return Server(0)
        raise FactmillError(f"cannot listen on port {port}: {error}") from error

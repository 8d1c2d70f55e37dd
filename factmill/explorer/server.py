"""HTTP on loopback, for the explorer's own page and no other."""

import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from urllib.parse import parse_qsl, urlsplit

import orjson

from factmill.explorer.app import Explorer
from factmill.schemas.errors import FactmillError

HOST = "127.0.0.1"
LARGEST_BODY = 1 << 20

_STATIC = {f"/{path.name}": path for path in (Path(__file__).parent / "static").iterdir()}
_STATIC["/"] = _STATIC["/index.html"]
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
        " require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Any port, for the sake of SSH tunnels. A site that points its own name at loopback fails this.
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)


class Server(ThreadingHTTPServer):
    """Takes its port at once, so that a port in use is reported before the KB is read."""

    explorer: Explorer
    request_queue_size = 64

    def __init__(self, port: int) -> None:
        super().__init__((HOST, port), _Handler)

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would ask DNS for this host's name.

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if not self._is_from_own_page():
            self._refuse(HTTPStatus.FORBIDDEN, "The explorer answers its own page only.")
        elif self.command == "GET" and (path := _STATIC.get(url.path)):
            self._send(HTTPStatus.OK, path.read_bytes(), path.suffix)
        elif answer := self._find(url.path):
            self._call(answer, url.query)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    do_POST = do_GET

    def log_message(self, *_: object, **__: object) -> None:
        pass

    def _is_from_own_page(self) -> bool:
        host = self.headers.get("Host", "")
        return (
            _OWN_HOST.fullmatch(host) is not None
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and self.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
        )

    def _find(self, path: str) -> Callable[..., object] | None:
        name = f"{self.command.lower()}_{path.removeprefix('/api/')}"
        return getattr(self.server.explorer, name, None)

    def _call(self, answer: Callable[..., object], query: str) -> None:
        try:
            arguments = self._body() if self.command == "POST" else dict(parse_qsl(query, True))
            inspect.signature(answer).bind(**arguments)
        except (TypeError, ValueError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, f"The request is malformed: {error}")
            return
        try:
            self._send(HTTPStatus.OK, orjson.dumps(answer(**arguments)), ".json")
        except (FactmillError, OSError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))

    def _body(self) -> dict[str, str]:
        # A form on another site cannot send this media type.
        if self.headers.get_content_type() != "application/json":
            raise ValueError("it is not JSON")
        if not 0 <= (length := int(self.headers.get("Content-Length", 0))) <= LARGEST_BODY:
            raise ValueError("it is over 1 MB")
        return {
            key: str(value) for key, value in dict(orjson.loads(self.rfile.read(length))).items()
        }

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, orjson.dumps({"error": reason}), ".json")

    def _send(self, status: HTTPStatus, body: bytes, suffix: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{_MEDIA_TYPES[suffix]}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        with suppress(ConnectionError):  # The page has moved on.
            self.end_headers()
            self.wfile.write(body)

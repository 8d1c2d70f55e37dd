import json
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from factmill.explorer.app import Explorer
from factmill.explorer.server import Server
from factmill.kb.storage import open_storage


@contextmanager
def serving(kb):
    with Server(0) as server, closing(Explorer(open_storage(kb))) as server.explorer:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def request(server, path, body=None, headers=None):
    """The status, and the answer if it is JSON."""
    with closing(HTTPConnection(*server.server_address)) as client:
        headers = {"Content-Type": "application/json"} | (headers or {})
        client.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        response = client.getresponse()
        is_json = response.headers.get_content_type() == "application/json"
        return response.status, json.load(response) if is_json else None

"""A running preview, for tests."""

import http.client
import queue
import threading
import time
from contextlib import contextmanager
from urllib.parse import quote

from teaparty_site.preview.session import Preview


@contextmanager
def serving(workspace):
    said = queue.Queue()
    preview = Preview(workspace.root, (), 0, said.put)
    preview.open_overview()
    thread = threading.Thread(target=preview.run)
    thread.start()
    try:
        for _ in preview.sites.views.seats:
            said.get(timeout=30)
        preview.said = said
        yield preview
    finally:
        preview.stop()
        thread.join()


def get(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.server_port, timeout=30)
    connection.request(method, quote(path, safe="/%?=&"), headers=headers)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.02)

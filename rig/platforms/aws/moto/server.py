"""Serves moto, with the corrections beside this file and the rig's own calls under /_rig/."""

import json
import logging
import sys
import threading
from collections.abc import Callable, Iterable

from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import run_simple
from werkzeug.wrappers import Request, Response

import corrections  # noqa: F401
from account import Account

moto = DomainDispatcherApplication(create_backend_app)
account = Account()
# moto's stores are plain dictionaries, which one request may change while another walks them.
one_at_a_time = threading.Lock()


def application(environ: dict, start_response: Callable) -> Iterable[bytes]:
    path = environ["PATH_INFO"]
    with one_at_a_time:
        if not path.startswith("/_rig/"):
            return moto(environ, start_response)
        result = getattr(account, path.removeprefix("/_rig/"))(**Request(environ).get_json())
        return Response(json.dumps(result))(environ, start_response)


logging.getLogger("werkzeug").setLevel(logging.ERROR)
run_simple("127.0.0.1", int(sys.argv[1]), application, threaded=True)

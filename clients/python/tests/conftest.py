import asyncio
import inspect
import json
import os
import subprocess
import threading
import uuid
from pathlib import Path

import pytest
from proxy import Proxy

from kith import AsyncKith, Kith

ROOT = Path(__file__).resolve().parents[3]
KEY = "kith_" + "0123456789abcdef" * 3


@pytest.fixture(scope="session")
def gateway(tmp_path_factory):
    """The URL of a real Kith: embedded, on the offline model."""
    env = {"PATH": os.environ["PATH"], "KITH_PORT": "0", "KITH_API_KEY": KEY}
    command = ["node", str(ROOT / "dist/cli.js"), "start"]
    folder = tmp_path_factory.mktemp("kith")
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as kith:
        try:
            lines = []
            for line in kith.stdout:
                lines.append(line)
                if b'"msg":"Ready"' in line:
                    break
            else:
                pytest.fail(f"Kith did not start: {b''.join(lines).decode()}")
            threading.Thread(target=kith.stdout.read, daemon=True).start()
            yield json.loads(lines[-1])["url"]
        finally:
            kith.kill()


@pytest.fixture(scope="session")
def admin(gateway):
    with Kith(gateway, api_key=KEY) as kith:
        yield kith


def until(kith, wanted, **filters):
    """Gives the first event in the log, past or coming, that is `wanted`."""
    return next(event for event in kith.stream(cursor="0", **filters) if wanted(event))


def make_persona(admin, id):
    admin.create_persona(id=id, display_name=id.title(), seed="A baker who loves cats.", pace="instant")
    until(admin, lambda event: event.type == "persona.ready", persona_id=id)
    admin.set_persona_availability(id, mode="online")
    return id


@pytest.fixture(scope="session")
def persona(admin):
    return make_persona(admin, "noor")


@pytest.fixture
def user():
    return uuid.uuid4().hex


@pytest.fixture
def proxy(gateway):
    with Proxy(gateway) as proxy:
        yield proxy


class Blocking:
    """Drives an `AsyncKith` from plain code, so that one test covers both clients."""

    def __init__(self, client, loop):
        self.client, self.run = client, loop.run_until_complete

    def _items(self, generator):
        try:
            while True:
                yield self.run(anext(generator))
        except StopAsyncIteration:
            return
        finally:
            self.run(generator.aclose())

    def __getattr__(self, name):
        def call(*args, **kwargs):
            result = call.method(*(getattr(arg, "method", arg) for arg in args), **kwargs)
            return self._items(result) if inspect.isasyncgen(result) else self.run(result)

        call.method = getattr(self.client, name)
        return call


@pytest.fixture(params=["sync", "async"])
def connect(request, proxy):
    """Makes clients of each kind in turn, which reach the gateway through the proxy."""
    loop, closers = asyncio.new_event_loop(), []

    def connect(**options):
        options = {"url": proxy.url, "api_key": KEY, **options}
        client = Kith(**options) if request.param == "sync" else Blocking(AsyncKith(**options), loop)
        closers.append(client.close if request.param == "sync" else client.aclose)
        return client

    yield connect
    for close in closers:
        close()
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()


@pytest.fixture
def kith(connect):
    return connect()

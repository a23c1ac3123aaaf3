import os
import socket
import subprocess
import sys
import time

import httpx
import pytest
from conftest import KEY, ROOT, make_persona, until
from proxy import Proxy, lose_answer

from kith import Kith, KithApiError


@pytest.fixture(scope="module")
def inbound():
    """Stands between Kith and the app."""
    with Proxy(None) as proxy:
        yield proxy


@pytest.fixture(scope="module")
def app(gateway, admin, inbound):
    """A visitor of examples/fastapi, which runs under uvicorn."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = inbound.target = f"http://127.0.0.1:{listener.getsockname()[1]}"
        settings = {"KITH_URL": gateway, "KITH_API_KEY": KEY, "KITH_PERSONA": make_persona(admin, "host")}
        env = {**os.environ, **settings, "APP_URL": inbound.url, "PYTHONPATH": str(ROOT / "clients/python/src")}
        command = [sys.executable, "-m", "uvicorn", "app:app", "--fd", str(listener.fileno())]
        server = subprocess.Popen(command, cwd=ROOT / "examples/fastapi", env=env, pass_fds=[listener.fileno()])
    with server, httpx.Client(base_url=url, timeout=60) as visitor:
        try:
            assert visitor.get("/replies").json() == []
            yield visitor
        finally:
            server.terminate()


def test_replies_come_once_though_one_is_delivered_twice(app, admin, inbound):
    inbound.faults.append(lose_answer)
    assert app.post("/messages", json={"text": "Do you have a cat?"}).status_code == 202
    done = until(admin, lambda event: event.type == "turn.completed", persona_id="host")
    said = [one.text for one in admin.list_messages(done.data.conversation_id).data if one.author != "user"]
    webhook = next(one for one in admin.list(admin.list_webhooks) if one.persona_ids == ["host"])
    # No event tells of a delivery.
    while len(admin.list_deliveries(webhook.id, status="delivered").data) < len(said):
        time.sleep(0.2)
    assert len(inbound.arrivals) > len(said) > 0
    assert app.get("/replies").json() == said


def test_the_action_books_one_table_though_it_is_called_twice(app, admin, inbound):
    # This holds back the replies, so that the lost answer is the action's.
    webhook = next(one for one in admin.list(admin.list_webhooks) if one.persona_ids == ["host"])
    admin.change_webhook(webhook.id, disabled=True)
    inbound.faults.append(lose_answer)
    app.post("/messages", json={"text": '/book_table {"people": 2}'})
    call = until(admin, lambda event: event.type == "action.completed", persona_id="host").data
    assert (call.status, call.result) == ("succeeded", "Table 1 is booked.")
    assert admin.get_action_call(call.call_id).attempts == 2


def test_unsigned_and_bad_requests_are_refused(app):
    assert [app.post(path, json={}).status_code for path in ["/kith/events", "/kith/book-table"]] == [401, 401]
    assert app.post("/messages", json={"text": ""}).status_code == 400


def test_the_widgets_token_reaches_only_the_visitors_chat(app, gateway):
    with Kith(gateway, get_token=lambda: app.get("/kith-token").json()["token"]) as browser:
        assert [one.persona_id for one in browser.list_conversations().data] == ["host"]
        with pytest.raises(KithApiError, match="role"):
            browser.list_keys()

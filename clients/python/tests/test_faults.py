import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from unittest.mock import Mock

import httpx
import pytest
from conftest import KEY, ROOT, until
from proxy import answer, cut_stream, lose_answer, stall

from kith import AsyncKith, Kith, KithApiError
from kith._retries import REPEATABLE_POSTS, TAKES_CLIENT_ID


def refusal(call, *args, **kwargs):
    with pytest.raises(KithApiError) as refused:
        call(*args, **kwargs)
    return refused.value


def test_a_message_whose_answer_is_lost_is_stored_once(kith, proxy, persona, user):
    proxy.faults += [lose_answer, answer(502)]
    receipt = kith.send_message(persona_id=persona, user_id=user, text="once")
    assert len(proxy.arrivals) == 3
    messages = kith.list_messages(receipt.conversation_id).data
    assert [message.id for message in messages if message.author == "user"] == [receipt.id]


def test_an_unsafe_request_is_repeated_only_after_a_429(kith, proxy, persona):
    for call in [
        lambda: kith.create_key(role="read"),
        lambda: kith.change_persona(persona, if_match=999),
        lambda: kith.put_action(persona, "search_memory", replace=False),
    ]:
        proxy.arrivals.clear()
        proxy.faults += [answer(429), lose_answer]
        error = refusal(call)
        assert (error.status, error.code, len(proxy.arrivals)) == (0, "unreachable", 2)


def test_the_errors_of_a_proxy(connect, proxy):
    kith = connect(retries=1)
    proxy.faults += [answer(429, retry_after="60"), answer(503), answer(502), answer(200), stall, stall]
    assert refusal(kith.get_fleet).retry_after == 60
    error = refusal(kith.get_fleet)
    assert (error.status, error.code) == (502, "http_error")
    assert refusal(kith.get_fleet).code == "invalid_response"
    assert refusal(kith.get_fleet, timeout=0.1).code == "timeout"


def test_an_iterator_is_streamed_and_never_sent_again(proxy):
    async def chunks():
        yield b"one "
        yield b"two"

    async def upload():
        async with AsyncKith(proxy.url, api_key=KEY) as kith:
            return await kith.upload_file(chunks())

    with Kith(proxy.url, api_key=KEY) as kith:
        assert kith.upload_file(iter([b"one ", b"two"])).size == asyncio.run(upload()).size == 7
        proxy.faults.append(answer(429))
        assert refusal(kith.upload_file, iter([b"one"])).status == 429


def test_refused_requests_share_one_new_token(gateway, admin, user):
    tokens = []

    def get_token():
        tokens.append(admin.create_token(user_id=user).token)
        return tokens[-1]

    async def get_token_later():
        return await asyncio.to_thread(get_token)

    async def together():
        async with AsyncKith(gateway, api_key="expired", get_token=get_token_later) as kith:
            return await asyncio.gather(*(kith.list_conversations() for _ in range(5)))

    with Kith(gateway, api_key="expired", get_token=get_token) as kith, ThreadPoolExecutor(5) as pool:
        assert len(list(pool.map(lambda _: kith.list_conversations(), range(5)))) == 5
    assert len(asyncio.run(together())) == 5
    assert len(tokens) == 2


def test_a_second_401_is_final(connect, proxy):
    assert refusal(connect(api_key=None, get_token=lambda: "wrong").get_fleet).status == 401
    assert len(proxy.arrivals) == 2


def test_a_stream_resumes_after_a_cut_and_after_silence(kith, admin, proxy, persona, user):
    id = admin.send_message(persona_id=persona, user_id=user, text="안녕\u2028👋\x85!").conversation_id
    until(admin, lambda event: event.type == "turn.completed", conversation_id=id)
    logged = admin.list_events(conversation_id=id).data
    proxy.faults += [cut_stream(1), cut_stream(1, then=stall)]
    states, cursors = [], []
    stream = kith.stream(
        conversation_id=id, cursor="0", timeout=2, on_connection=states.append, on_cursor=cursors.append
    )
    assert list(islice(stream, len(logged))) == logged
    stream.close()
    assert states[:5] == [True, False, True, False, True]
    # The last event was not handled to its end, so the stored cursor still gives it.
    assert admin.list_events(conversation_id=id, cursor=cursors[-1]).data[0] == logged[-1]


def test_a_stream_that_starts_now_misses_nothing_if_it_is_cut_at_once(kith, admin, proxy, persona, user):
    id = admin.open_conversation(persona_id=persona, user_id=user).id
    proxy.faults += [answer(503)] * 2 + [cut_stream(0)]

    def on_connection(open):
        admin.send_message(persona_id=persona, user_id=user, text="first", client_id="one")

    assert next(kith.stream(conversation_id=id, on_connection=on_connection)).data.text == "first"


def test_a_stream_raises_a_refusal(connect, proxy):
    assert refusal(next, connect(api_key="wrong").stream()).status == 401
    proxy.faults.append(answer(200))
    assert refusal(next, connect().stream()).code == "invalid_response"


def test_a_stream_outlasts_an_outage_of_get_token_but_not_its_other_errors(connect, persona):
    get_token = Mock(side_effect=[httpx.ConnectError("Down."), TimeoutError(), KEY, LookupError("Signed out.")])
    assert next(connect(api_key=None, get_token=get_token).stream(cursor="0")).id
    with pytest.raises(LookupError):
        next(connect(api_key=None, get_token=get_token).stream())


def test_a_cancelled_stream_gives_back_its_connection(gateway):
    async def cancel():
        async with httpx.AsyncClient(limits=httpx.Limits(max_connections=1)) as http:
            kith, opened = AsyncKith(gateway, api_key=KEY, http_client=http), asyncio.Event()
            stream = kith.stream(room_id_prefix="none", on_connection=lambda _: opened.set())
            task = asyncio.ensure_future(anext(stream))
            await opened.wait()
            task.cancel()
            return await kith.get_fleet()

    assert asyncio.run(cancel()).version


def test_the_typescript_client_repeats_the_same_posts():
    source = (ROOT / "packages/client/src/retries.ts").read_text()
    assert set(re.findall(r"^  '(/v1/.*)',$", source, re.MULTILINE)) == REPEATABLE_POSTS
    pattern = re.search(r"TAKES_CLIENT_ID =\s+/(.*)/;", source)[1]
    assert [path for path in TAKES_CLIENT_ID if not re.match(pattern, path)] == []

import json
import pickle
from datetime import datetime, timedelta, timezone

import pytest
from conftest import until
from proxy import answer

from kith import Kith, KithApiError
from kith.models import Forgetting, GetMessageResultMessage, MessageSentEvent, UnknownEvent

OWN_KEYS = {"snake_key": {"file_id": None}, "camelKey": [{"user_id": 1}]}


def test_a_message_is_answered_and_the_users_own_keys_stay(kith, persona, user):
    receipt = kith.send_message(persona_id=persona, user_id=user, text="hi!", metadata=OWN_KEYS)
    reply = until(kith, lambda event: isinstance(event, MessageSentEvent), conversation_id=receipt.conversation_id)
    assert (reply.data.user_id, reply.data.metadata) == (user, OWN_KEYS)
    assert reply.timestamp.tzinfo


def test_a_reply_is_regenerated_and_a_message_edited_and_deleted(kith, persona, user):
    sent = kith.send_message(persona_id=persona, user_id=user, text="hi!")
    chat = {"conversation_id": sent.conversation_id}
    until(kith, lambda event: event.type == "turn.completed", **chat)
    again = kith.regenerate_turn(sent.turn_id)
    until(kith, lambda event: event.type == "turn.completed" and event.data.turn_id == again.turn_id, **chat)
    kith.edit_message(sent.id, text="hello!")
    edited = kith.get_message(sent.id)
    assert isinstance(edited, GetMessageResultMessage)
    assert edited.text == "hello!"
    assert kith.delete_message(sent.id) is None
    assert sent.id not in [message.id for message in kith.list_messages(sent.conversation_id).data]


def test_a_room_is_answered(kith, persona, user):
    room = kith.create_room(id=user, persona_ids=[persona])
    kith.send_room_message(room.id, user_id=user, text="Noor, any bread?")
    assert until(kith, lambda event: event.type == "room.message.sent", room_id=room.id).data.room_id == user


def test_none_is_sent_and_what_is_left_out_is_not(kith, persona, user):
    room = kith.create_room(id=user, persona_ids=[persona], name="Inn", context="Rain")
    assert kith.change_room(room.id, paused=True).context == "Rain"
    changed = kith.change_room(room.id, context=None)
    assert (changed.context, changed.name) == (None, "Inn")


def test_if_match_nested_names_and_models_as_arguments(kith, proxy, user):
    made = kith.create_persona(id=user, display_name="A", seed="A baker.", hints={"personality": "dry"})
    variants = {"my_variant": {"weight": 1, "prompt": {"manner": "Short."}}}
    assert list(kith.change_persona(user, variants=variants, hints=made.hints).variants) == ["my_variant"]
    assert json.loads(proxy.arrivals[-1].body) == {"variants": variants, "hints": {"personality": "dry"}}
    with pytest.raises(KithApiError) as stale:
        kith.change_persona(user, display_name="B", if_match=made.version)
    assert stale.value.status == 412


@pytest.mark.parametrize("id", ["a/b?c=1#d", "100% 한글 +&", "%2e%2e", "{id}"])
def test_a_path_parameter_and_a_query_stay_text(kith, persona, id):
    assert kith.put_user(id, name="Ana").id == id
    assert kith.request("GET", "/v1/users/{userId}", user_id=id)["id"] == id
    kith.open_conversation(persona_id=persona, user_id=id)
    assert [one.user_id for one in kith.list_conversations(user_id=id).data] == [id]


def test_bad_arguments_are_refused_before_anything_is_sent(kith, proxy):
    for id in ["", ".", "..", None]:
        with pytest.raises(ValueError, match="cannot be empty"):
            kith.delete_persona(id)
    with pytest.raises(TypeError, match="takes no `personaid`"):
        kith.list_conversations(personaid="noor")
    with pytest.raises(TypeError, match="no parameter `limit`"):
        kith.request("GET", "/v1/personas", limit=1)
    with pytest.raises(ValueError, match="time zone"):
        kith.get_persona_availability("noor", at=datetime(2030, 1, 1))
    with pytest.raises(TypeError, match="An upload is"):
        kith.upload_file("notes.txt")
    with pytest.raises(ValueError, match="one line") as refused:
        Kith(proxy.url, api_key="secret\nkey")
    assert "secret" not in str(refused.value)
    assert proxy.arrivals == []


def test_a_refusal_names_its_fields(kith):
    with pytest.raises(KithApiError) as refused:
        kith.send_message(persona_id="noor", user_id="u", text=5)
    error = pickle.loads(pickle.dumps(refused.value))
    assert (error.status, error.code, error.errors[0].path) == (400, "invalid_request", "text")


def test_lists_times_and_dry_runs(kith, persona, user):
    id = kith.open_conversation(persona_id=persona, user_id=user).id
    start = datetime(2025, 1, 1, 9, tzinfo=timezone(timedelta(hours=9)))
    lines = [{"author": "user", "text": str(n), "at": start + timedelta(minutes=n)} for n in range(5)]
    kith.import_history(id, messages=lines)
    assert [len(page.data) for page in kith.pages(kith.list_messages, id, limit=2)] == [2, 2, 1]
    assert [message.text for message in kith.list(kith.list_messages, id, limit=2, order="desc")] == list("43210")

    memory = kith.add_conversation_memory(id, text="Ana has a cat.")
    assert isinstance(kith.forget_conversation_memory(id, memory.id, dry_run=True), Forgetting)
    assert kith.forget_conversation_memory(id, memory.id) is None

    override = kith.add_conversation_override(id, mode="offline", from_=start.replace(year=2099))
    assert override.from_ == start.replace(year=2099)
    events = list(kith.list(kith.list_events, persona_id=persona, limit=10))
    assert len({event.id for event in events}) == len(events) > 0


def test_files_go_up_and_come_down(kith, persona, user, tmp_path):
    path = tmp_path / "메모 1.txt"
    path.write_bytes(b"Buy flour.")
    with path.open("rb") as file:
        stored = [kith.upload_file(path), kith.upload_file(file), kith.upload_file(b"Buy flour.", name="a.txt")]
    assert [one.name for one in stored] == [path.name, path.name, "a.txt"]
    receipt = kith.send_message(persona_id=persona, user_id=user, attachments=[{"file_id": stored[0].id}])
    assert kith.list_messages(receipt.conversation_id).data[0].attachments[0].file_id == stored[0].id
    assert kith.get_file(stored[0].id) == kith.download("/v1/files/{id}", id=stored[0].id) == b"Buy flour."


def test_what_a_later_release_adds_is_passed_on(kith, proxy, persona, user):
    receipt = kith.send_message(persona_id=persona, user_id=user, text="hi")
    page = kith.request("GET", "/v1/events", query={"conversationId": receipt.conversation_id})
    first = page["data"][0]
    page["data"] = [{**first, "data": {**first["data"], "trigger": "dream", "newField": 1}}, {**first, "type": "new"}]
    proxy.faults.append(answer(200, json.dumps(page).encode()))
    known, unknown = kith.list_events().data
    assert (known.data.trigger, known.data.model_extra) == ("dream", {"newField": 1})
    assert isinstance(unknown, UnknownEvent)
    assert unknown.data == first["data"]

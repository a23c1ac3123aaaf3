"""Calls the generated methods on a real gateway, to show that the OpenAPI document describes its answers."""

import base64
import inspect
import json
from datetime import date, timedelta

from conftest import make_persona, until
from pydantic import BaseModel

from kith import Kith, KithApiError
from kith._generated import operations
from kith._operation import Operation
from kith.models import UnknownEvent

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
OPERATIONS = {name: one for name, one in vars(operations).items() if isinstance(one, Operation)}


def undescribed(value):
    """Yields the fields and events that the models had to take as unknown."""
    if isinstance(value, BaseModel):
        yield from (f"{type(value).__name__}.{name}" for name in value.model_extra)
        yield from [value.type] if isinstance(value, UnknownEvent) else []
        value = [field for _, field in value]
    for item in value if isinstance(value, list) else []:
        yield from undescribed(item)


def set_scene(admin, url):
    """Makes one of everything. Gives the ids for paths, and the arguments of the methods that need some."""
    id = make_persona(admin, "walk")
    chat, fact, hook = {"persona_id": id, "user_id": "ana"}, {"text": "A fact."}, {"url": url}
    admin.put_action(id, "named", description="Books.", approval="operator", **hook)
    webhook = admin.create_webhook(persona_ids=[id], **hook)
    admin.create_collection(id=id)
    admin.create_room(id=id, persona_ids=[id])
    admin.send_room_message(id, user_id="ana", text="Walk, hello!", metadata={"a": 1})
    until(admin, lambda event: event.type == "room.turn.completed", room_id=id)
    file = admin.upload_file(PNG, user_id="ana")
    for text in ["I want to die", "/named {}"]:
        sent = admin.send_message(**chat, text=text, attachments=[{"file_id": file.id}] if text[0] == "I" else [])
        until(admin, lambda event, sent=sent: event.type == "turn.completed" and sent.id in event.data.message_ids)
    conversation = sent.conversation_id
    override = {"mode": "online", "until": "2098-01-01T00:00:00Z"}
    later = {"mode": "online", "from_": "2099-01-01T00:00:00Z"}
    never = {"not_": {"any": [{"status": "call", "is_not": "denied"}]}}
    beats = [{"id": "call", "wait": "1d", "action": "named"}, {"id": "last", "after": "call", "until": never}]
    admin.put_story(id, beats=beats)
    run = admin.start_story_run(id, room_id=id)
    ids = {
        "stories": id,
        "stories run_id": run.id,
        "personas": id,
        "rooms": id,
        "collections": id,
        "users user_id": "ana",
        "rooms user_id": "cleo",
        "conversations": conversation,
        "turns": sent.turn_id,
        "messages": next(one.id for one in admin.list_messages(conversation).data if one.author == "persona"),
        "files": file.id,
        "webhooks": webhook.id,
        "keys": admin.create_key(role="read").id,
        "action-calls": admin.list_action_calls(persona_id=id).data[0].id,
        "safety": admin.list_flags().data[0].id,
        "personas memory_id": admin.add_persona_memory(id, text="Old.").id,
        "conversations memory_id": admin.add_conversation_memory(conversation, text="Old.").id,
        "rooms memory_id": admin.add_room_memory(id, text="Old.").id,
        "personas override_id": admin.add_persona_override(id, **later).id,
        "conversations override_id": admin.add_conversation_override(conversation, **later).id,
    }
    line = {"name": "Ana", "is_user": True, "send_date": "June 19, 2023 2:20pm", "mes": "hi"}
    arguments = {
        "create_persona": {"id": "new", "display_name": "New", "seed": "New."},
        "import_persona": {"content": json.dumps({"id": "imported", "displayName": "I", "seed": "I."}).encode()},
        "preview_persona": {"text": "hi"},
        "put_persona_image upload_file": {"content": PNG},
        "put_gallery_picture": {"content": PNG, "description": "A dot."},
        "put_document": {"content": b"A passage."},
        "import_chat_log": {"content": json.dumps(line).encode()},
        "search_collection": {"query": "passage"},
        "request_plan": {"scope": "day"},
        "prune_schedule": {"before": date(2020, 1, 1)},
        "put_day": {"blocks": []},
        "set_persona_availability set_conversation_availability": override,
        "add_persona_override add_conversation_override": override,
        "post_message": {**chat, "text": "hi"},
        "open_conversation": chat,
        "mark_undelivered": {"status": "undelivered"},
        "send_operator_message": {"author": "operator", "text": "hi"},
        "put_reaction": {"emoji": "👍"},
        "give_feedback": {"rating": "up"},
        "add_persona_memory add_conversation_memory add_room_memory": fact,
        "change_persona_memory change_conversation_memory change_room_memory": {"pinned": True},
        "share_memory": {**fact, "persona_ids": [id]},
        "import_history import_room_history": {"messages": []},
        "create_room": {"persona_ids": ["noor"]},
        "post_room_message": {"user_id": "ana", "text": "hi"},
        "request_room_turn": {"persona_id": id},
        "mark_room_read create_token": {"user_id": "ana"},
        "create_collection": {"id": "new"},
        "put_story": {"beats": beats},
        "start_story_run": {"conversation_id": conversation},
        "put_action": {"description": "Books.", "approval": "operator", **hook},
        "decide_action_call": {"approve": False},
        "put_persona_cursor put_conversation_cursor put_room_cursor": {"cursor": "1"},
        "create_webhook": {**hook, "persona_ids": [id]},
        "replay_deliveries": {"since": webhook.created_at},
        "take_lease": {"holder": "one", "ttl_seconds": 30},
        "release_lease": {"holder": "one"},
        "create_key": {"role": "read"},
        "change_flag": {"handled": True},
        "change_fleet": {"paused": False},
        "list_events": {"limit": 1000},
    }
    return ids, {name: given for names, given in arguments.items() for name in names.split()}


def walk(kith, names, ids, arguments):
    """Gives the answer of each method that the gateway did not refuse."""
    plain = {"version": 1, "date": date.today() + timedelta(days=2)}
    answers = {}
    for name in names:
        method, kind, given = getattr(kith, name), OPERATIONS[name].path.split("/")[2], dict(arguments.get(name, {}))
        for key in list(inspect.signature(method).parameters)[:-1]:
            found = ids.get(kind if key == "id" else f"{kind} {key}")
            given.setdefault(key, b"Text." if key == "content" else found or plain.get(key, "named"))
        try:
            answers[name] = method(**given)
        except KithApiError as error:
            if not 400 <= error.status < 500:
                raise
    return answers


def test_real_answers_fit_the_models(admin, gateway, persona, proxy):
    ids, arguments = set_scene(admin, f"{proxy.url}/unused")
    by_method = {
        verb: [name for name, one in OPERATIONS.items() if one.method == verb]
        for verb in ["put", "post", "patch", "get", "delete"]
    }
    # A deletion with a short path takes away the subjects of those with longer ones.
    last = ["erase_user", "delete_persona", "delete_collection"]
    deletions = sorted(by_method.pop("delete"), key=lambda name: (name in last, -len(OPERATIONS[name].path)))
    others = [name for names in by_method.values() for name in names]

    answers = walk(admin, others, ids, arguments)
    # A browser token is shown less of each answer.
    with Kith(gateway, api_key=admin.create_token(user_id="ana").token) as browser:
        seen = walk(browser, [*by_method["get"], "post_message", "open_conversation"], ids, arguments)
    with Kith(gateway, api_key=admin.create_token(user_id="ana", room_id="walk").token) as browser:
        seen_in_room = walk(browser, [name for name in others if "room" in name or "events" in name], ids, arguments)
    answers |= walk(admin, deletions, ids, arguments)

    assert set(undescribed([*answers.values(), *seen.values(), *seen_in_room.values()])) == set()
    print(f"{len(answers)} of {len(OPERATIONS)} operations answered; not {set(OPERATIONS) - set(answers)}")
    assert len(answers) >= 140
    assert answers["get_story"].beats[1].until.not_.any[0].is_not == "denied"
    assert {"list_messages", "list_events", "get_conversation"} <= set(seen)
    assert {"list_room_messages", "get_room"} <= set(seen_in_room)

# Generated from the OpenAPI document by `.ci/python generate`. Do not edit.
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TypeVar

from typing_extensions import Unpack

from .._encoding import Upload
from .._operation import Operation
from . import models as m, operations as o, params as p

T = TypeVar("T")

class Methods(ABC):
    @abstractmethod
    def _call(self, operation: Operation[T], subjects: Sequence[object], params: Mapping[str, object], content: Upload | None = None) -> T: ...

    def create_persona(self, **params: Unpack[p.CreatePersona]) -> m.Persona:
        """Create a persona. It takes messages at once. `POST /v1/personas`"""
        return self._call(o.create_persona, [], params)

    def list_personas(self, **params: Unpack[p.ListPersonas]) -> m.Page[m.ListPersonasItem]:
        """List personas with what each is doing, oldest first. `GET /v1/personas`"""
        return self._call(o.list_personas, [], params)

    def get_persona(self, id: str, **params: Unpack[p.Options]) -> m.Persona:
        """Read a persona. `GET /v1/personas/{id}`"""
        return self._call(o.get_persona, [id], params)

    def change_persona(self, id: str, **params: Unpack[p.ChangePersona]) -> m.Persona:
        """Change or pause a persona. A new seed or new hints prepare it again. `PATCH /v1/personas/{id}`"""
        return self._call(o.change_persona, [id], params)

    def delete_persona(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a persona with its conversations and memories. `DELETE /v1/personas/{id}`"""
        return self._call(o.delete_persona, [id], params)

    def prepare_persona(self, id: str, **params: Unpack[p.Options]) -> m.Persona:
        """Try a failed preparation again. It ends in `persona.ready` or `persona.failed`. `POST /v1/personas/{id}/prepare`"""
        return self._call(o.prepare_persona, [id], params)

    def get_persona_availability(self, id: str, **params: Unpack[p.GetPersonaAvailability]) -> m.Outlook:
        """Read what a persona is doing, and what comes next. `GET /v1/personas/{id}/availability`"""
        return self._call(o.get_persona_availability, [id], params)

    def set_persona_availability(self, id: str, **params: Unpack[p.SetPersonaAvailability]) -> m.Outlook:
        """Override the schedule for every user. Waiting turns are timed again. `PUT /v1/personas/{id}/availability`"""
        return self._call(o.set_persona_availability, [id], params)

    def clear_persona_availability(self, id: str, **params: Unpack[p.Options]) -> m.Outlook:
        """Remove the persona's overrides. `DELETE /v1/personas/{id}/availability`"""
        return self._call(o.clear_persona_availability, [id], params)

    def list_persona_overrides(self, id: str, **params: Unpack[p.ListPersonaOverrides]) -> m.Page[m.Override]:
        """List the overrides that have not ended, newest first. `GET /v1/personas/{id}/availability/overrides`"""
        return self._call(o.list_persona_overrides, [id], params)

    def add_persona_override(self, id: str, **params: Unpack[p.AddPersonaOverride]) -> m.Override:
        """Add an override, up to 100, and leave the others as they are. Where two overlap, the newer one holds. `POST /v1/personas/{id}/availability/overrides`"""
        return self._call(o.add_persona_override, [id], params)

    def delete_persona_override(self, id: str, override_id: str, **params: Unpack[p.Options]) -> None:
        """Delete one override. `DELETE /v1/personas/{id}/availability/overrides/{overrideId}`"""
        return self._call(o.delete_persona_override, [id, override_id], params)

    def preview_persona(self, id: str, **params: Unpack[p.PreviewPersona]) -> m.Preview:
        """See the prompt for a message, and the reply too. It stores nothing but usage. `POST /v1/personas/{id}/preview`"""
        return self._call(o.preview_persona, [id], params)

    def list_persona_versions(self, id: str, **params: Unpack[p.ListPersonaVersions]) -> m.Page[m.PersonaVersion]:
        """List a persona's versions, newest first. `GET /v1/personas/{id}/versions`"""
        return self._call(o.list_persona_versions, [id], params)

    def get_persona_version(self, id: str, version: int | str, **params: Unpack[p.GetPersonaVersion]) -> m.ComparedVersion:
        """Read a version, and how it differs from another. `GET /v1/personas/{id}/versions/{version}`"""
        return self._call(o.get_persona_version, [id, version], params)

    def restore_persona_version(self, id: str, version: int | str, **params: Unpack[p.RestorePersonaVersion]) -> m.Persona:
        """Make the persona as it was at a version. That is a new version. `POST /v1/personas/{id}/versions/{version}/restore`"""
        return self._call(o.restore_persona_version, [id, version], params)

    def list_variant_results(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.VariantResult]:
        """Compare a persona's variants by their ratings and cost. `GET /v1/personas/{id}/variants`"""
        return self._call(o.list_variant_results, [id], params)

    def put_persona_image(self, id: str, content: Upload, **params: Unpack[p.Options]) -> m.Persona:
        """Upload the profile image: a PNG, a JPEG or a WebP. `PUT /v1/personas/{id}/image`"""
        return self._call(o.put_persona_image, [id], params, content)

    def get_persona_image(self, id: str, **params: Unpack[p.Options]) -> bytes:
        """Read the profile image. `GET /v1/personas/{id}/image`"""
        return self._call(o.get_persona_image, [id], params)

    def draw_persona_image(self, id: str, **params: Unpack[p.Options]) -> m.DrawPersonaImageResult:
        """Draw a new profile image with the `image` model. `POST /v1/personas/{id}/image`"""
        return self._call(o.draw_persona_image, [id], params)

    def get_persona_profile(self, id: str, **params: Unpack[p.Options]) -> m.Profile:
        """Read a persona's name, picture and presence. A browser token may. `GET /v1/personas/{id}/profile`"""
        return self._call(o.get_persona_profile, [id], params)

    def put_gallery_picture(self, id: str, name: str, content: Upload, **params: Unpack[p.PutGalleryPicture]) -> m.GalleryPicture:
        """Add a picture that the persona may send, or replace it: a PNG, a JPEG or a WebP. `PUT /v1/personas/{id}/gallery/{name}`"""
        return self._call(o.put_gallery_picture, [id, name], params, content)

    def get_gallery_picture(self, id: str, name: str, **params: Unpack[p.Options]) -> bytes:
        """Read the bytes of a gallery's picture. `GET /v1/personas/{id}/gallery/{name}`"""
        return self._call(o.get_gallery_picture, [id, name], params)

    def delete_gallery_picture(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Take a picture out of the gallery. Messages that have it keep their copy. `DELETE /v1/personas/{id}/gallery/{name}`"""
        return self._call(o.delete_gallery_picture, [id, name], params)

    def list_gallery(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.GalleryPicture]:
        """List all the pictures of a persona's gallery, by name. `GET /v1/personas/{id}/gallery`"""
        return self._call(o.list_gallery, [id], params)

    def import_persona(self, content: Upload, **params: Unpack[p.ImportPersona]) -> m.ImportPersonaResult:
        """Create a persona from the bytes of a character file. The query overrides the file. `POST /v1/personas/import`"""
        return self._call(o.import_persona, [], params, content)

    def export_persona(self, id: str, **params: Unpack[p.ExportPersona]) -> bytes:
        """Write a persona as Kith's own character file or as a Character Card V3, with its added facts. `GET /v1/personas/{id}/export`"""
        return self._call(o.export_persona, [id], params)

    def request_plan(self, id: str, **params: Unpack[p.RequestPlan]) -> m.RequestPlanResult:
        """Have a day, a week or a month planned. Each result is a `schedule.planned` event. `POST /v1/personas/{id}/schedule`"""
        return self._call(o.request_plan, [id], params)

    def list_schedule(self, id: str, **params: Unpack[p.ListSchedule]) -> m.Page[m.Day]:
        """List the days that have a plan or an outline. `GET /v1/personas/{id}/schedule`"""
        return self._call(o.list_schedule, [id], params)

    def prune_schedule(self, id: str, **params: Unpack[p.PruneSchedule]) -> m.PruneScheduleResult:
        """Delete the blocks that start before a date or an instant. Facts made from them stay. `DELETE /v1/personas/{id}/schedule`"""
        return self._call(o.prune_schedule, [id], params)

    def list_persona_tasks(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.Task]:
        """List how the latest planning of each day went, newest first, up to 100. `GET /v1/personas/{id}/tasks`"""
        return self._call(o.list_persona_tasks, [id], params)

    def list_conversation_tasks(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.Task]:
        """List how the latest sleep went. `GET /v1/conversations/{id}/tasks`"""
        return self._call(o.list_conversation_tasks, [id], params)

    def put_day(self, id: str, date: str, **params: Unpack[p.PutDay]) -> m.Day:
        """Write a day by hand, in local times. Generation never overwrites it. `PUT /v1/personas/{id}/schedule/{date}`"""
        return self._call(o.put_day, [id, date], params)

    def delete_day(self, id: str, date: str, **params: Unpack[p.Options]) -> m.Day:
        """Delete one day's plan, so that the routine holds again. `DELETE /v1/personas/{id}/schedule/{date}`"""
        return self._call(o.delete_day, [id, date], params)

    def request_opener(self, id: str, **params: Unpack[p.RequestOpener]) -> m.RequestOpenerResult:
        """Have the persona write first. It always ends in `turn.completed` or `turn.failed`. `POST /v1/conversations/{id}/openers`"""
        return self._call(o.request_opener, [id], params)

    def put_persona_calendar(self, id: str, **params: Unpack[p.PutPersonaCalendar]) -> m.PersonaCalendar:
        """Have a persona's schedule follow an iCalendar address. `PUT /v1/personas/{id}/calendar`"""
        return self._call(o.put_persona_calendar, [id], params)

    def get_persona_calendar(self, id: str, **params: Unpack[p.Options]) -> m.PersonaCalendar:
        """Read the status and the events of a persona's calendar. `GET /v1/personas/{id}/calendar`"""
        return self._call(o.get_persona_calendar, [id], params)

    def delete_persona_calendar(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a persona's calendar, with its blocks. `DELETE /v1/personas/{id}/calendar`"""
        return self._call(o.delete_persona_calendar, [id], params)

    def refresh_persona_calendar(self, id: str, **params: Unpack[p.Options]) -> m.PersonaCalendar:
        """Fetch a persona's calendar now. `POST /v1/personas/{id}/calendar/refresh`"""
        return self._call(o.refresh_persona_calendar, [id], params)

    def put_user_calendar(self, user_id: str, **params: Unpack[p.PutUserCalendar]) -> m.UserCalendar:
        """Let personas know of the events at a user's iCalendar address, in direct chats. `PUT /v1/users/{userId}/calendar`"""
        return self._call(o.put_user_calendar, [user_id], params)

    def get_user_calendar(self, user_id: str, **params: Unpack[p.Options]) -> m.UserCalendar:
        """Read the status and the events of a user's calendar. `GET /v1/users/{userId}/calendar`"""
        return self._call(o.get_user_calendar, [user_id], params)

    def delete_user_calendar(self, user_id: str, **params: Unpack[p.Options]) -> None:
        """Delete a user's calendar, with its events and the drafts and traces that may have them. `DELETE /v1/users/{userId}/calendar`"""
        return self._call(o.delete_user_calendar, [user_id], params)

    def refresh_user_calendar(self, user_id: str, **params: Unpack[p.Options]) -> m.UserCalendar:
        """Fetch a user's calendar now. `POST /v1/users/{userId}/calendar/refresh`"""
        return self._call(o.refresh_user_calendar, [user_id], params)

    def post_message(self, **params: Unpack[p.PostMessage]) -> m.Receipt:
        """Post a user's message. The reply comes as events. `POST /v1/messages`"""
        return self._call(o.post_message, [], params)

    def mark_undelivered(self, id: str, **params: Unpack[p.MarkUndelivered]) -> m.Message:
        """Change a message's text, or report that the platform refused a bubble. `PATCH /v1/messages/{id}`"""
        return self._call(o.mark_undelivered, [id], params)

    def delete_message(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a message, with its files and the facts that came from it. `DELETE /v1/messages/{id}`"""
        return self._call(o.delete_message, [id], params)

    def get_message(self, id: str, **params: Unpack[p.Options]) -> m.GetMessageResultRoomMessage | m.GetMessageResultMessage:
        """Read a message of a conversation or of a room, with its external ids. `GET /v1/messages/{id}`"""
        return self._call(o.get_message, [id], params)

    def open_conversation(self, **params: Unpack[p.OpenConversation]) -> m.Conversation:
        """Find or make the conversation of a persona and a user, and apply any settings. `POST /v1/conversations`"""
        return self._call(o.open_conversation, [], params)

    def list_conversations(self, **params: Unpack[p.ListConversations]) -> m.Page[m.Conversation]:
        """List conversations, latest activity first. `GET /v1/conversations`"""
        return self._call(o.list_conversations, [], params)

    def get_conversation(self, id: str, **params: Unpack[p.Options]) -> m.GetConversationResult:
        """Read a conversation, with the turn that is to answer it. `GET /v1/conversations/{id}`"""
        return self._call(o.get_conversation, [id], params)

    def change_conversation(self, id: str, **params: Unpack[p.ChangeConversation]) -> m.Conversation:
        """Change or pause a conversation. `PATCH /v1/conversations/{id}`"""
        return self._call(o.change_conversation, [id], params)

    def delete_conversation(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a conversation with its messages, turns, events and memories. `DELETE /v1/conversations/{id}`"""
        return self._call(o.delete_conversation, [id], params)

    def list_messages(self, id: str, **params: Unpack[p.ListMessages]) -> m.Page[m.Message]:
        """List a conversation's messages. `GET /v1/conversations/{id}/messages`"""
        return self._call(o.list_messages, [id], params)

    def send_operator_message(self, id: str, **params: Unpack[p.SendOperatorMessage]) -> m.Message:
        """Send exactly this text, as the operator or in the name of the persona. `POST /v1/conversations/{id}/messages`"""
        return self._call(o.send_operator_message, [id], params)

    def get_conversation_availability(self, id: str, **params: Unpack[p.GetConversationAvailability]) -> m.Outlook:
        """Read how available the persona is to this user. `GET /v1/conversations/{id}/availability`"""
        return self._call(o.get_conversation_availability, [id], params)

    def set_conversation_availability(self, id: str, **params: Unpack[p.SetConversationAvailability]) -> m.Outlook:
        """Override the schedule for this user. A waiting turn is timed again. `PUT /v1/conversations/{id}/availability`"""
        return self._call(o.set_conversation_availability, [id], params)

    def clear_conversation_availability(self, id: str, **params: Unpack[p.Options]) -> m.Outlook:
        """Remove the conversation's overrides. `DELETE /v1/conversations/{id}/availability`"""
        return self._call(o.clear_conversation_availability, [id], params)

    def list_conversation_overrides(self, id: str, **params: Unpack[p.ListConversationOverrides]) -> m.Page[m.Override]:
        """List the overrides that have not ended, newest first. `GET /v1/conversations/{id}/availability/overrides`"""
        return self._call(o.list_conversation_overrides, [id], params)

    def add_conversation_override(self, id: str, **params: Unpack[p.AddConversationOverride]) -> m.Override:
        """Add an override, up to 100, and leave the others as they are. Where two overlap, the newer one holds. `POST /v1/conversations/{id}/availability/overrides`"""
        return self._call(o.add_conversation_override, [id], params)

    def delete_conversation_override(self, id: str, override_id: str, **params: Unpack[p.Options]) -> None:
        """Delete one override. `DELETE /v1/conversations/{id}/availability/overrides/{overrideId}`"""
        return self._call(o.delete_conversation_override, [id, override_id], params)

    def list_turns(self, **params: Unpack[p.ListTurns]) -> m.Page[m.TurnSummary]:
        """List turns, newest first. `GET /v1/turns`"""
        return self._call(o.list_turns, [], params)

    def get_turn(self, id: str, **params: Unpack[p.Options]) -> m.Turn:
        """Read a turn with its trace: steps, memories, prompt, tokens and delays. `GET /v1/turns/{id}`"""
        return self._call(o.get_turn, [id], params)

    def cancel_turn(self, id: str, **params: Unpack[p.Options]) -> None:
        """Cancel a turn that has not begun and answers no message: an opener, a reminder or a request in a room. `DELETE /v1/turns/{id}`"""
        return self._call(o.cancel_turn, [id], params)

    def retry_turn(self, id: str, **params: Unpack[p.Options]) -> m.TurnSummary:
        """Run a failed turn again, unless its messages have joined another. `POST /v1/turns/{id}/retry`"""
        return self._call(o.retry_turn, [id], params)

    def retry_turns(self, **params: Unpack[p.Options]) -> m.RetryTurnsResult:
        """Run every retryable turn again, up to 1000 a call. `POST /v1/turns/retry`"""
        return self._call(o.retry_turns, [], params)

    def regenerate_turn(self, id: str, **params: Unpack[p.RegenerateTurn]) -> m.RegenerateTurnResult:
        """Delete the newest reply, and have the persona answer again. `POST /v1/turns/{id}/regenerate`"""
        return self._call(o.regenerate_turn, [id], params)

    def put_reaction(self, id: str, **params: Unpack[p.PutReaction]) -> m.Reaction:
        """Set a user's reaction to a message, in place of any earlier one. `PUT /v1/messages/{id}/reaction`"""
        return self._call(o.put_reaction, [id], params)

    def delete_reaction(self, id: str, **params: Unpack[p.DeleteReaction]) -> None:
        """Take back a user's reaction. `DELETE /v1/messages/{id}/reaction`"""
        return self._call(o.delete_reaction, [id], params)

    def mark_conversation_read(self, id: str, **params: Unpack[p.MarkConversationRead]) -> m.MarkConversationReadResult:
        """Note that the user has read the conversation. `POST /v1/conversations/{id}/read`"""
        return self._call(o.mark_conversation_read, [id], params)

    def mark_room_read(self, id: str, **params: Unpack[p.MarkRoomRead]) -> m.MarkRoomReadResult:
        """Note that a user has read the room. `POST /v1/rooms/{id}/read`"""
        return self._call(o.mark_room_read, [id], params)

    def upload_file(self, content: Upload, **params: Unpack[p.UploadFile]) -> m.File:
        """Store a file, to attach to a message by its id. `POST /v1/files`"""
        return self._call(o.upload_file, [], params, content)

    def get_file(self, id: str, **params: Unpack[p.Options]) -> bytes:
        """Read a file's bytes, or a range of them (206). `GET /v1/files/{id}`"""
        return self._call(o.get_file, [id], params)

    def search_persona_memories(self, id: str, **params: Unpack[p.SearchPersonaMemories]) -> m.Page[m.Memory]:
        """Search the persona's own facts, or without a query list them, newest first. `GET /v1/personas/{id}/memories`"""
        return self._call(o.search_persona_memories, [id], params)

    def add_persona_memory(self, id: str, **params: Unpack[p.AddPersonaMemory]) -> m.Memory:
        """Add a fact that the persona knows with every user. `POST /v1/personas/{id}/memories`"""
        return self._call(o.add_persona_memory, [id], params)

    def change_persona_memory(self, id: str, memory_id: str, **params: Unpack[p.ChangePersonaMemory]) -> m.Memory:
        """Edit or pin one of the persona's own facts. `PATCH /v1/personas/{id}/memories/{memoryId}`"""
        return self._call(o.change_persona_memory, [id, memory_id], params)

    def forget_persona_memory(self, id: str, memory_id: str, **params: Unpack[p.ForgetPersonaMemory]) -> m.Forgetting | None:
        """Delete one of the persona's own facts. For one that came from the seed, edit the seed. `DELETE /v1/personas/{id}/memories/{memoryId}`"""
        return self._call(o.forget_persona_memory, [id, memory_id], params)

    def search_conversation_memories(self, id: str, **params: Unpack[p.SearchConversationMemories]) -> m.Page[m.Memory]:
        """Search as a turn does, best first. Without a query, list the conversation's facts. `GET /v1/conversations/{id}/memories`"""
        return self._call(o.search_conversation_memories, [id], params)

    def add_conversation_memory(self, id: str, **params: Unpack[p.AddConversationMemory]) -> m.Memory:
        """Add a fact for this conversation alone. `POST /v1/conversations/{id}/memories`"""
        return self._call(o.add_conversation_memory, [id], params)

    def change_conversation_memory(self, id: str, memory_id: str, **params: Unpack[p.ChangeConversationMemory]) -> m.Memory:
        """Edit or pin one of the conversation's facts. `PATCH /v1/conversations/{id}/memories/{memoryId}`"""
        return self._call(o.change_conversation_memory, [id, memory_id], params)

    def forget_conversation_memory(self, id: str, memory_id: str, **params: Unpack[p.ForgetConversationMemory]) -> m.Forgetting | None:
        """Forget a fact or a message, so that no model and no search sees it again. `DELETE /v1/conversations/{id}/memories/{memoryId}`"""
        return self._call(o.forget_conversation_memory, [id, memory_id], params)

    def share_memory(self, **params: Unpack[p.ShareMemory]) -> m.Page[m.ShareMemoryItem]:
        """Add one fact to many personas: to all of them, or to none. `POST /v1/memories`"""
        return self._call(o.share_memory, [], params)

    def import_history(self, id: str, **params: Unpack[p.ImportHistory]) -> m.ImportHistoryResult:
        """Import past messages. Nothing is answered, and a known `clientId` is skipped. `POST /v1/conversations/{id}/history`"""
        return self._call(o.import_history, [id], params)

    def import_chat_log(self, id: str, content: Upload, **params: Unpack[p.ImportChatLog]) -> m.ImportChatLogResult:
        """Import the bytes of a SillyTavern chat log as past messages. Those of an earlier import are skipped. `POST /v1/conversations/{id}/history/import`"""
        return self._call(o.import_chat_log, [id], params, content)

    def request_sleep(self, id: str, **params: Unpack[p.Options]) -> m.RequestSleepResult:
        """Turn new messages into facts now. It ends in `memory.consolidated` or `memory.failed`. `POST /v1/conversations/{id}/sleep`"""
        return self._call(o.request_sleep, [id], params)

    def create_room(self, **params: Unpack[p.CreateRoom]) -> m.Room:
        """Make a room, in which several personas and users share one chat. `POST /v1/rooms`"""
        return self._call(o.create_room, [], params)

    def list_rooms(self, **params: Unpack[p.ListRooms]) -> m.Page[m.Room]:
        """List rooms, latest activity first. `GET /v1/rooms`"""
        return self._call(o.list_rooms, [], params)

    def get_room(self, id: str, **params: Unpack[p.Options]) -> m.GetRoomResult:
        """Read a room. `GET /v1/rooms/{id}`"""
        return self._call(o.get_room, [id], params)

    def change_room(self, id: str, **params: Unpack[p.ChangeRoom]) -> m.Room:
        """Change or pause a room, or change its personas. `PATCH /v1/rooms/{id}`"""
        return self._call(o.change_room, [id], params)

    def delete_room(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a room with its messages, turns, events and memories. `DELETE /v1/rooms/{id}`"""
        return self._call(o.delete_room, [id], params)

    def post_room_message(self, id: str, **params: Unpack[p.PostRoomMessage]) -> m.RoomReceipt:
        """Post a user's message, or have a persona say exactly this text. Replies come as events. `POST /v1/rooms/{id}/messages`"""
        return self._call(o.post_room_message, [id], params)

    def list_room_messages(self, id: str, **params: Unpack[p.ListRoomMessages]) -> m.Page[m.RoomMessage]:
        """List a room's messages. `GET /v1/rooms/{id}/messages`"""
        return self._call(o.list_room_messages, [id], params)

    def request_room_turn(self, id: str, **params: Unpack[p.RequestRoomTurn]) -> m.RequestRoomTurnResult:
        """Have a persona speak. `POST /v1/rooms/{id}/turns`"""
        return self._call(o.request_room_turn, [id], params)

    def list_room_users(self, id: str, **params: Unpack[p.ListRoomUsers]) -> m.Page[m.RoomUser]:
        """List the users who are admitted to a room. `GET /v1/rooms/{id}/users`"""
        return self._call(o.list_room_users, [id], params)

    def admit_room_user(self, id: str, user_id: str, **params: Unpack[p.Options]) -> None:
        """Admit a user, whose tokens then reach the room. A key's message for a user admits them too. `PUT /v1/rooms/{id}/users/{userId}`"""
        return self._call(o.admit_room_user, [id, user_id], params)

    def dismiss_room_user(self, id: str, user_id: str, **params: Unpack[p.Options]) -> None:
        """End a user's admission. Their messages stay. `DELETE /v1/rooms/{id}/users/{userId}`"""
        return self._call(o.dismiss_room_user, [id, user_id], params)

    def search_room_memories(self, id: str, **params: Unpack[p.SearchRoomMemories]) -> m.Page[m.Memory]:
        """Search the room's facts and messages, best first. Without a query, list its facts. `GET /v1/rooms/{id}/memories`"""
        return self._call(o.search_room_memories, [id], params)

    def add_room_memory(self, id: str, **params: Unpack[p.AddRoomMemory]) -> m.Memory:
        """Add a fact that every persona knows in this room. `POST /v1/rooms/{id}/memories`"""
        return self._call(o.add_room_memory, [id], params)

    def change_room_memory(self, id: str, memory_id: str, **params: Unpack[p.ChangeRoomMemory]) -> m.Memory:
        """Edit or pin one of the room's facts. `PATCH /v1/rooms/{id}/memories/{memoryId}`"""
        return self._call(o.change_room_memory, [id, memory_id], params)

    def forget_room_memory(self, id: str, memory_id: str, **params: Unpack[p.ForgetRoomMemory]) -> m.Forgetting | None:
        """Forget a fact or a message, so that no model and no search sees it again. `DELETE /v1/rooms/{id}/memories/{memoryId}`"""
        return self._call(o.forget_room_memory, [id, memory_id], params)

    def import_room_history(self, id: str, **params: Unpack[p.ImportRoomHistory]) -> m.ImportRoomHistoryResult:
        """Import past messages. Nothing is answered, and a known `clientId` is skipped. `POST /v1/rooms/{id}/history`"""
        return self._call(o.import_room_history, [id], params)

    def request_room_sleep(self, id: str, **params: Unpack[p.Options]) -> m.RequestRoomSleepResult:
        """Turn new messages into facts now. It ends in `room.memory.consolidated` or `room.memory.failed`. `POST /v1/rooms/{id}/sleep`"""
        return self._call(o.request_room_sleep, [id], params)

    def list_room_tasks(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.Task]:
        """List how the latest sleep went. `GET /v1/rooms/{id}/tasks`"""
        return self._call(o.list_room_tasks, [id], params)

    def create_collection(self, **params: Unpack[p.CreateCollection]) -> m.Collection:
        """Make a collection of documents, which personas name in `collections`. `POST /v1/collections`"""
        return self._call(o.create_collection, [], params)

    def list_collections(self, **params: Unpack[p.ListCollections]) -> m.Page[m.Collection]:
        """List collections by id. `GET /v1/collections`"""
        return self._call(o.list_collections, [], params)

    def get_collection(self, id: str, **params: Unpack[p.Options]) -> m.Collection:
        """Read a collection. `GET /v1/collections/{id}`"""
        return self._call(o.get_collection, [id], params)

    def delete_collection(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a collection with its documents. It is refused while a persona draws on it. `DELETE /v1/collections/{id}`"""
        return self._call(o.delete_collection, [id], params)

    def search_collection(self, id: str, **params: Unpack[p.SearchCollection]) -> m.Page[m.Passage]:
        """Search a collection's passages, best first. `GET /v1/collections/{id}/search`"""
        return self._call(o.search_collection, [id], params)

    def list_documents(self, id: str, **params: Unpack[p.ListDocuments]) -> m.Page[m.Document]:
        """List a collection's documents by name. `GET /v1/collections/{id}/documents`"""
        return self._call(o.list_documents, [id], params)

    def put_document(self, id: str, name: str, content: Upload, **params: Unpack[p.Options]) -> m.Document:
        """Upload or replace a document. It ends in `document.ready` or `document.failed`. `PUT /v1/collections/{id}/documents/{name}`"""
        return self._call(o.put_document, [id, name], params, content)

    def get_document(self, id: str, name: str, **params: Unpack[p.Options]) -> m.Document:
        """Read a document's status. `GET /v1/collections/{id}/documents/{name}`"""
        return self._call(o.get_document, [id, name], params)

    def delete_document(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Delete a document. `DELETE /v1/collections/{id}/documents/{name}`"""
        return self._call(o.delete_document, [id, name], params)

    def put_story(self, id: str, **params: Unpack[p.PutStory]) -> m.Story:
        """Save a story, from YAML or JSON. Runs that have begun keep their version. `PUT /v1/stories/{id}`"""
        return self._call(o.put_story, [id], params)

    def get_story(self, id: str, **params: Unpack[p.Options]) -> m.Story:
        """Read a story. `GET /v1/stories/{id}`"""
        return self._call(o.get_story, [id], params)

    def delete_story(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a story. Runs that have begun go on. `DELETE /v1/stories/{id}`"""
        return self._call(o.delete_story, [id], params)

    def list_stories(self, **params: Unpack[p.ListStories]) -> m.Page[m.StorySummary]:
        """List stories by id. `GET /v1/stories`"""
        return self._call(o.list_stories, [], params)

    def start_story_run(self, id: str, **params: Unpack[p.StartStoryRun]) -> m.StoryRun:
        """Start a story in a conversation or a room. It ends in `story.completed` or `story.failed`. `POST /v1/stories/{id}/runs`"""
        return self._call(o.start_story_run, [id], params)

    def list_story_runs(self, id: str, **params: Unpack[p.ListStoryRuns]) -> m.Page[m.StoryRunSummary]:
        """List a story's runs, newest first. `GET /v1/stories/{id}/runs`"""
        return self._call(o.list_story_runs, [id], params)

    def list_all_story_runs(self, **params: Unpack[p.ListAllStoryRuns]) -> m.Page[m.StoryRunSummary]:
        """List the runs of all stories, newest first. `GET /v1/story-runs`"""
        return self._call(o.list_all_story_runs, [], params)

    def get_story_run(self, id: str, run_id: str, **params: Unpack[p.Options]) -> m.StoryRun:
        """Read a run, with how each beat stands. `GET /v1/stories/{id}/runs/{runId}`"""
        return self._call(o.get_story_run, [id, run_id], params)

    def cancel_story_run(self, id: str, run_id: str, **params: Unpack[p.Options]) -> m.StoryRun:
        """Cancel a run. One that has ended stays as it is. `DELETE /v1/stories/{id}/runs/{runId}`"""
        return self._call(o.cancel_story_run, [id, run_id], params)

    def list_actions(self, id: str, **params: Unpack[p.ListActions]) -> m.Page[m.Action]:
        """List a persona's actions, by name. `GET /v1/personas/{id}/actions`"""
        return self._call(o.list_actions, [id], params)

    def put_action(self, id: str, name: str, **params: Unpack[p.PutAction]) -> m.PutActionResult:
        """Give a persona an action, or replace it. `search_memory`, `set_reminder`, `hand_off` and `web_search` are built in. `PUT /v1/personas/{id}/actions/{name}`"""
        return self._call(o.put_action, [id, name], params)

    def delete_action(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Take an action away. Its calls that have not run never will. `DELETE /v1/personas/{id}/actions/{name}`"""
        return self._call(o.delete_action, [id, name], params)

    def rotate_action_secret(self, id: str, name: str, **params: Unpack[p.RotateActionSecret]) -> m.RotateActionSecretResult:
        """Make a new secret. For a while, each call carries both signatures. `POST /v1/personas/{id}/actions/{name}/rotate`"""
        return self._call(o.rotate_action_secret, [id, name], params)

    def list_action_calls(self, **params: Unpack[p.ListActionCalls]) -> m.Page[m.ActionCall]:
        """List the calls that personas have made of their actions, newest first. `GET /v1/action-calls`"""
        return self._call(o.list_action_calls, [], params)

    def get_action_call(self, id: str, **params: Unpack[p.Options]) -> m.ActionCall:
        """Read a call. `GET /v1/action-calls/{id}`"""
        return self._call(o.get_action_call, [id], params)

    def decide_action_call(self, id: str, **params: Unpack[p.DecideActionCall]) -> m.ActionCall:
        """Approve or deny a waiting call. The first decision wins. An operator's approval needs an admin key. `POST /v1/action-calls/{id}/decision`"""
        return self._call(o.decide_action_call, [id], params)

    def list_tool_servers(self, **params: Unpack[p.ListToolServers]) -> m.Page[m.ToolServer]:
        """List the MCP servers that are attached, by id. `GET /v1/tool-servers`"""
        return self._call(o.list_tool_servers, [], params)

    def list_tools(self, id: str, **params: Unpack[p.ListTools]) -> m.Page[m.Tool]:
        """Ask a server for its tools, and list them by name. `GET /v1/tool-servers/{id}/tools`"""
        return self._call(o.list_tools, [id], params)

    def put_tool_server(self, id: str, **params: Unpack[p.PutToolServer]) -> m.ToolServer:
        """Attach an MCP server, or change its address or headers. Nothing is sent to it yet. `PUT /v1/tool-servers/{id}`"""
        return self._call(o.put_tool_server, [id], params)

    def get_tool_server(self, id: str, **params: Unpack[p.Options]) -> m.ToolServer:
        """Read a tool server. `GET /v1/tool-servers/{id}`"""
        return self._call(o.get_tool_server, [id], params)

    def delete_tool_server(self, id: str, **params: Unpack[p.Options]) -> None:
        """Detach a tool server. This is refused while an action uses it. `DELETE /v1/tool-servers/{id}`"""
        return self._call(o.delete_tool_server, [id], params)

    def create_trigger(self, **params: Unpack[p.CreateTrigger]) -> m.Trigger:
        """Have a persona act by cron, at a time, or after a silence. `POST /v1/triggers`"""
        return self._call(o.create_trigger, [], params)

    def list_triggers(self, **params: Unpack[p.ListTriggers]) -> m.Page[m.Trigger]:
        """List triggers, newest first. `GET /v1/triggers`"""
        return self._call(o.list_triggers, [], params)

    def get_trigger(self, id: str, **params: Unpack[p.Options]) -> m.Trigger:
        """Get a trigger, with its next time and what happened at its last. `GET /v1/triggers/{id}`"""
        return self._call(o.get_trigger, [id], params)

    def change_trigger(self, id: str, **params: Unpack[p.ChangeTrigger]) -> m.Trigger:
        """Change, pause or resume a trigger. A new time replaces the old one, as does a new thing to do. `PATCH /v1/triggers/{id}`"""
        return self._call(o.change_trigger, [id], params)

    def delete_trigger(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a trigger. `DELETE /v1/triggers/{id}`"""
        return self._call(o.delete_trigger, [id], params)

    def list_trigger_occurrences(self, id: str, **params: Unpack[p.ListTriggerOccurrences]) -> m.Page[m.ChatOccurrence]:
        """List what last happened in each direct conversation that a trigger has reached. `GET /v1/triggers/{id}/occurrences`"""
        return self._call(o.list_trigger_occurrences, [id], params)

    def give_feedback(self, id: str, **params: Unpack[p.GiveFeedback]) -> m.Feedback:
        """Rate a persona's message. Rating it again replaces the feedback. `POST /v1/messages/{id}/feedback`"""
        return self._call(o.give_feedback, [id], params)

    def delete_feedback(self, id: str, **params: Unpack[p.Options]) -> None:
        """Take back a message's feedback. `DELETE /v1/messages/{id}/feedback`"""
        return self._call(o.delete_feedback, [id], params)

    def list_feedback(self, **params: Unpack[p.ListFeedback]) -> m.Page[m.Feedback]:
        """List feedback, newest first, or export preference pairs as JSON Lines. `GET /v1/feedback`"""
        return self._call(o.list_feedback, [], params)

    def list_proposals(self, id: str, **params: Unpack[p.ListProposals]) -> m.Page[m.Proposal]:
        """List the rules that Kith has proposed from feedback, newest first. `GET /v1/personas/{id}/proposals`"""
        return self._call(o.list_proposals, [id], params)

    def decide_proposal(self, id: str, proposal_id: str, **params: Unpack[p.DecideProposal]) -> m.Proposal:
        """Accept a proposed rule, which adds it to the persona's `rules`, or reject it. `POST /v1/personas/{id}/proposals/{proposalId}/decision`"""
        return self._call(o.decide_proposal, [id, proposal_id], params)

    def list_conversation_digests(self, id: str, **params: Unpack[p.ListConversationDigests]) -> m.Page[m.Digest]:
        """List the conversation's digests, newest first, with what became of their mails. `GET /v1/conversations/{id}/digests`"""
        return self._call(o.list_conversation_digests, [id], params)

    def list_room_digests(self, id: str, **params: Unpack[p.ListRoomDigests]) -> m.Page[m.Digest]:
        """List the room's digests, newest first, with what became of their mails. `GET /v1/rooms/{id}/digests`"""
        return self._call(o.list_room_digests, [id], params)

    def list_events(self, **params: Unpack[p.ListEvents]) -> m.Page[m.Event]:
        """Poll the event log. Without a cursor it starts at the oldest event. `GET /v1/events`"""
        return self._call(o.list_events, [], params)

    def create_webhook(self, **params: Unpack[p.CreateWebhook]) -> m.CreateWebhookResult:
        """Add an endpoint that gets events, signed as Standard Webhooks. `POST /v1/webhooks`"""
        return self._call(o.create_webhook, [], params)

    def list_webhooks(self, **params: Unpack[p.ListWebhooks]) -> m.Page[m.Webhook]:
        """List endpoints, oldest first. `GET /v1/webhooks`"""
        return self._call(o.list_webhooks, [], params)

    def get_webhook(self, id: str, **params: Unpack[p.Options]) -> m.GetWebhookResult:
        """Read an endpoint. `GET /v1/webhooks/{id}`"""
        return self._call(o.get_webhook, [id], params)

    def change_webhook(self, id: str, **params: Unpack[p.ChangeWebhook]) -> m.Webhook:
        """Change, disable or enable an endpoint. `PATCH /v1/webhooks/{id}`"""
        return self._call(o.change_webhook, [id], params)

    def delete_webhook(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete an endpoint with its deliveries. `DELETE /v1/webhooks/{id}`"""
        return self._call(o.delete_webhook, [id], params)

    def rotate_webhook_secret(self, id: str, **params: Unpack[p.RotateWebhookSecret]) -> m.RotateWebhookSecretResult:
        """Make a new secret. For a while, each request carries both signatures. `POST /v1/webhooks/{id}/rotate`"""
        return self._call(o.rotate_webhook_secret, [id], params)

    def test_webhook(self, id: str, **params: Unpack[p.Options]) -> m.TestWebhookResult:
        """Send a `webhook.test` event to this endpoint alone. `POST /v1/webhooks/{id}/test`"""
        return self._call(o.test_webhook, [id], params)

    def list_deliveries(self, id: str, **params: Unpack[p.ListDeliveries]) -> m.Page[m.Delivery]:
        """List deliveries with their attempts, newest first. `GET /v1/webhooks/{id}/deliveries`"""
        return self._call(o.list_deliveries, [id], params)

    def retry_deliveries(self, id: str, **params: Unpack[p.Options]) -> m.RetryDeliveriesResult:
        """Try pending deliveries now, without waiting for their next attempt. `POST /v1/webhooks/{id}/retry`"""
        return self._call(o.retry_deliveries, [id], params)

    def replay_deliveries(self, id: str, **params: Unpack[p.ReplayDeliveries]) -> m.ReplayDeliveriesResult:
        """Send dead deliveries again, in order and under their first ids. `POST /v1/webhooks/{id}/replay`"""
        return self._call(o.replay_deliveries, [id], params)

    def get_persona_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> m.NamedCursor:
        """Read how far a reader of the persona's events has come. `GET /v1/personas/{id}/cursors/{name}`"""
        return self._call(o.get_persona_cursor, [id, name], params)

    def put_persona_cursor(self, id: str, name: str, **params: Unpack[p.PutPersonaCursor]) -> m.NamedCursor:
        """Store that under a name, so that the reader needs no storage. `PUT /v1/personas/{id}/cursors/{name}`"""
        return self._call(o.put_persona_cursor, [id, name], params)

    def delete_persona_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Delete a named cursor. `DELETE /v1/personas/{id}/cursors/{name}`"""
        return self._call(o.delete_persona_cursor, [id, name], params)

    def get_conversation_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> m.NamedCursor:
        """Read how far a reader has come in one conversation. `GET /v1/conversations/{id}/cursors/{name}`"""
        return self._call(o.get_conversation_cursor, [id, name], params)

    def put_conversation_cursor(self, id: str, name: str, **params: Unpack[p.PutConversationCursor]) -> m.NamedCursor:
        """Store that under a name. `PUT /v1/conversations/{id}/cursors/{name}`"""
        return self._call(o.put_conversation_cursor, [id, name], params)

    def delete_conversation_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Delete a named cursor. `DELETE /v1/conversations/{id}/cursors/{name}`"""
        return self._call(o.delete_conversation_cursor, [id, name], params)

    def get_room_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> m.NamedCursor:
        """Read how far a reader has come in one room. `GET /v1/rooms/{id}/cursors/{name}`"""
        return self._call(o.get_room_cursor, [id, name], params)

    def put_room_cursor(self, id: str, name: str, **params: Unpack[p.PutRoomCursor]) -> m.NamedCursor:
        """Store that under a name. `PUT /v1/rooms/{id}/cursors/{name}`"""
        return self._call(o.put_room_cursor, [id, name], params)

    def delete_room_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Delete a named cursor. `DELETE /v1/rooms/{id}/cursors/{name}`"""
        return self._call(o.delete_room_cursor, [id, name], params)

    def list_leases(self, id: str, **params: Unpack[p.ListLeases]) -> m.Page[m.Lease]:
        """List the persona's leases that have not expired, by name. It has at most 100. `GET /v1/personas/{id}/leases`"""
        return self._call(o.list_leases, [id], params)

    def take_lease(self, id: str, name: str, **params: Unpack[p.TakeLease]) -> m.TakeLeaseResult:
        """Take or renew a lease if it is free, expired or yours, so that one process of several does a job. `PUT /v1/personas/{id}/leases/{name}`"""
        return self._call(o.take_lease, [id, name], params)

    def release_lease(self, id: str, name: str, **params: Unpack[p.ReleaseLease]) -> None:
        """Give up a lease, or stop waiting for it. A lease that another holds stays as it is. `DELETE /v1/personas/{id}/leases/{name}`"""
        return self._call(o.release_lease, [id, name], params)

    def put_external_id(self, id: str, external_id: str, **params: Unpack[p.Options]) -> None:
        """Note an id that a chat platform gave a message. A message has at most 100. `PUT /v1/messages/{id}/external-ids/{externalId}`"""
        return self._call(o.put_external_id, [id, external_id], params)

    def list_external_ids(self, id: str, **params: Unpack[p.ListExternalIds]) -> m.Page[str]:
        """List a message's external ids, oldest first. They are still listed after the message is deleted. `GET /v1/messages/{id}/external-ids`"""
        return self._call(o.list_external_ids, [id], params)

    def put_user(self, user_id: str, **params: Unpack[p.PutUser]) -> m.User:
        """Describe a user, for every persona. A field that is left out keeps its value. `PUT /v1/users/{userId}`"""
        return self._call(o.put_user, [user_id], params)

    def get_user(self, user_id: str, **params: Unpack[p.Options]) -> m.User:
        """Read what was said of a user. `GET /v1/users/{userId}`"""
        return self._call(o.get_user, [user_id], params)

    def erase_user(self, user_id: str, **params: Unpack[p.Options]) -> None:
        """Erase a user: conversations, lines in rooms, files, memories, events, deliveries and tokens. Usage stays, without the id. `DELETE /v1/users/{userId}`"""
        return self._call(o.erase_user, [user_id], params)

    def export_user(self, user_id: str, **params: Unpack[p.Options]) -> m.ExportUserResult:
        """Read everything that is held on a user. `GET /v1/users/{userId}/export`"""
        return self._call(o.export_user, [user_id], params)

    def list_usage(self, **params: Unpack[p.ListUsage]) -> m.Page[m.Usage]:
        """Read tokens and cost, by day, persona, user, purpose, model or variant. `GET /v1/usage`"""
        return self._call(o.list_usage, [], params)

    def get_caller(self, **params: Unpack[p.Options]) -> m.GetCallerResult:
        """Read what the calling key or token may do. `GET /v1/caller`"""
        return self._call(o.get_caller, [], params)

    def create_key(self, **params: Unpack[p.CreateKey]) -> m.CreateKeyResult:
        """Make an API key. Only its hash is kept, so it is shown only here. `POST /v1/keys`"""
        return self._call(o.create_key, [], params)

    def list_keys(self, **params: Unpack[p.ListKeys]) -> m.Page[m.Key]:
        """List keys, oldest first. `GET /v1/keys`"""
        return self._call(o.list_keys, [], params)

    def revoke_key(self, id: str, **params: Unpack[p.Options]) -> None:
        """Revoke a key and the tokens that it made. `DELETE /v1/keys/{id}`"""
        return self._call(o.revoke_key, [id], params)

    def create_token(self, **params: Unpack[p.CreateToken]) -> m.CreateTokenResult:
        """Make a short-lived token for one user's browser. `POST /v1/tokens`"""
        return self._call(o.create_token, [], params)

    def list_audit(self, **params: Unpack[p.ListAudit]) -> m.Page[m.AuditEntry]:
        """List changes made through the API, newest first. `GET /v1/audit`"""
        return self._call(o.list_audit, [], params)

    def list_flags(self, **params: Unpack[p.ListFlags]) -> m.Page[m.ListFlagsItem]:
        """List `safety.flagged` and `room.safety.flagged` events, newest first. `GET /v1/safety/flags`"""
        return self._call(o.list_flags, [], params)

    def change_flag(self, id: str, **params: Unpack[p.ChangeFlag]) -> m.ChangeFlagResult:
        """Mark a flag as handled, or open it again. `PATCH /v1/safety/flags/{id}`"""
        return self._call(o.change_flag, [id], params)

    def get_fleet(self, **params: Unpack[p.Options]) -> m.Fleet:
        """Read the state of the whole installation. `GET /v1/fleet`"""
        return self._call(o.get_fleet, [], params)

    def change_fleet(self, **params: Unpack[p.ChangeFleet]) -> m.Fleet:
        """Pause or resume every persona. Messages are still accepted, and crises answered. `PATCH /v1/fleet`"""
        return self._call(o.change_fleet, [], params)

class AsyncMethods(ABC):
    @abstractmethod
    async def _call(self, operation: Operation[T], subjects: Sequence[object], params: Mapping[str, object], content: Upload | None = None) -> T: ...

    async def create_persona(self, **params: Unpack[p.CreatePersona]) -> m.Persona:
        """Create a persona. It takes messages at once. `POST /v1/personas`"""
        return await self._call(o.create_persona, [], params)

    async def list_personas(self, **params: Unpack[p.ListPersonas]) -> m.Page[m.ListPersonasItem]:
        """List personas with what each is doing, oldest first. `GET /v1/personas`"""
        return await self._call(o.list_personas, [], params)

    async def get_persona(self, id: str, **params: Unpack[p.Options]) -> m.Persona:
        """Read a persona. `GET /v1/personas/{id}`"""
        return await self._call(o.get_persona, [id], params)

    async def change_persona(self, id: str, **params: Unpack[p.ChangePersona]) -> m.Persona:
        """Change or pause a persona. A new seed or new hints prepare it again. `PATCH /v1/personas/{id}`"""
        return await self._call(o.change_persona, [id], params)

    async def delete_persona(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a persona with its conversations and memories. `DELETE /v1/personas/{id}`"""
        return await self._call(o.delete_persona, [id], params)

    async def prepare_persona(self, id: str, **params: Unpack[p.Options]) -> m.Persona:
        """Try a failed preparation again. It ends in `persona.ready` or `persona.failed`. `POST /v1/personas/{id}/prepare`"""
        return await self._call(o.prepare_persona, [id], params)

    async def get_persona_availability(self, id: str, **params: Unpack[p.GetPersonaAvailability]) -> m.Outlook:
        """Read what a persona is doing, and what comes next. `GET /v1/personas/{id}/availability`"""
        return await self._call(o.get_persona_availability, [id], params)

    async def set_persona_availability(self, id: str, **params: Unpack[p.SetPersonaAvailability]) -> m.Outlook:
        """Override the schedule for every user. Waiting turns are timed again. `PUT /v1/personas/{id}/availability`"""
        return await self._call(o.set_persona_availability, [id], params)

    async def clear_persona_availability(self, id: str, **params: Unpack[p.Options]) -> m.Outlook:
        """Remove the persona's overrides. `DELETE /v1/personas/{id}/availability`"""
        return await self._call(o.clear_persona_availability, [id], params)

    async def list_persona_overrides(self, id: str, **params: Unpack[p.ListPersonaOverrides]) -> m.Page[m.Override]:
        """List the overrides that have not ended, newest first. `GET /v1/personas/{id}/availability/overrides`"""
        return await self._call(o.list_persona_overrides, [id], params)

    async def add_persona_override(self, id: str, **params: Unpack[p.AddPersonaOverride]) -> m.Override:
        """Add an override, up to 100, and leave the others as they are. Where two overlap, the newer one holds. `POST /v1/personas/{id}/availability/overrides`"""
        return await self._call(o.add_persona_override, [id], params)

    async def delete_persona_override(self, id: str, override_id: str, **params: Unpack[p.Options]) -> None:
        """Delete one override. `DELETE /v1/personas/{id}/availability/overrides/{overrideId}`"""
        return await self._call(o.delete_persona_override, [id, override_id], params)

    async def preview_persona(self, id: str, **params: Unpack[p.PreviewPersona]) -> m.Preview:
        """See the prompt for a message, and the reply too. It stores nothing but usage. `POST /v1/personas/{id}/preview`"""
        return await self._call(o.preview_persona, [id], params)

    async def list_persona_versions(self, id: str, **params: Unpack[p.ListPersonaVersions]) -> m.Page[m.PersonaVersion]:
        """List a persona's versions, newest first. `GET /v1/personas/{id}/versions`"""
        return await self._call(o.list_persona_versions, [id], params)

    async def get_persona_version(self, id: str, version: int | str, **params: Unpack[p.GetPersonaVersion]) -> m.ComparedVersion:
        """Read a version, and how it differs from another. `GET /v1/personas/{id}/versions/{version}`"""
        return await self._call(o.get_persona_version, [id, version], params)

    async def restore_persona_version(self, id: str, version: int | str, **params: Unpack[p.RestorePersonaVersion]) -> m.Persona:
        """Make the persona as it was at a version. That is a new version. `POST /v1/personas/{id}/versions/{version}/restore`"""
        return await self._call(o.restore_persona_version, [id, version], params)

    async def list_variant_results(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.VariantResult]:
        """Compare a persona's variants by their ratings and cost. `GET /v1/personas/{id}/variants`"""
        return await self._call(o.list_variant_results, [id], params)

    async def put_persona_image(self, id: str, content: Upload, **params: Unpack[p.Options]) -> m.Persona:
        """Upload the profile image: a PNG, a JPEG or a WebP. `PUT /v1/personas/{id}/image`"""
        return await self._call(o.put_persona_image, [id], params, content)

    async def get_persona_image(self, id: str, **params: Unpack[p.Options]) -> bytes:
        """Read the profile image. `GET /v1/personas/{id}/image`"""
        return await self._call(o.get_persona_image, [id], params)

    async def draw_persona_image(self, id: str, **params: Unpack[p.Options]) -> m.DrawPersonaImageResult:
        """Draw a new profile image with the `image` model. `POST /v1/personas/{id}/image`"""
        return await self._call(o.draw_persona_image, [id], params)

    async def get_persona_profile(self, id: str, **params: Unpack[p.Options]) -> m.Profile:
        """Read a persona's name, picture and presence. A browser token may. `GET /v1/personas/{id}/profile`"""
        return await self._call(o.get_persona_profile, [id], params)

    async def put_gallery_picture(self, id: str, name: str, content: Upload, **params: Unpack[p.PutGalleryPicture]) -> m.GalleryPicture:
        """Add a picture that the persona may send, or replace it: a PNG, a JPEG or a WebP. `PUT /v1/personas/{id}/gallery/{name}`"""
        return await self._call(o.put_gallery_picture, [id, name], params, content)

    async def get_gallery_picture(self, id: str, name: str, **params: Unpack[p.Options]) -> bytes:
        """Read the bytes of a gallery's picture. `GET /v1/personas/{id}/gallery/{name}`"""
        return await self._call(o.get_gallery_picture, [id, name], params)

    async def delete_gallery_picture(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Take a picture out of the gallery. Messages that have it keep their copy. `DELETE /v1/personas/{id}/gallery/{name}`"""
        return await self._call(o.delete_gallery_picture, [id, name], params)

    async def list_gallery(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.GalleryPicture]:
        """List all the pictures of a persona's gallery, by name. `GET /v1/personas/{id}/gallery`"""
        return await self._call(o.list_gallery, [id], params)

    async def import_persona(self, content: Upload, **params: Unpack[p.ImportPersona]) -> m.ImportPersonaResult:
        """Create a persona from the bytes of a character file. The query overrides the file. `POST /v1/personas/import`"""
        return await self._call(o.import_persona, [], params, content)

    async def export_persona(self, id: str, **params: Unpack[p.ExportPersona]) -> bytes:
        """Write a persona as Kith's own character file or as a Character Card V3, with its added facts. `GET /v1/personas/{id}/export`"""
        return await self._call(o.export_persona, [id], params)

    async def request_plan(self, id: str, **params: Unpack[p.RequestPlan]) -> m.RequestPlanResult:
        """Have a day, a week or a month planned. Each result is a `schedule.planned` event. `POST /v1/personas/{id}/schedule`"""
        return await self._call(o.request_plan, [id], params)

    async def list_schedule(self, id: str, **params: Unpack[p.ListSchedule]) -> m.Page[m.Day]:
        """List the days that have a plan or an outline. `GET /v1/personas/{id}/schedule`"""
        return await self._call(o.list_schedule, [id], params)

    async def prune_schedule(self, id: str, **params: Unpack[p.PruneSchedule]) -> m.PruneScheduleResult:
        """Delete the blocks that start before a date or an instant. Facts made from them stay. `DELETE /v1/personas/{id}/schedule`"""
        return await self._call(o.prune_schedule, [id], params)

    async def list_persona_tasks(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.Task]:
        """List how the latest planning of each day went, newest first, up to 100. `GET /v1/personas/{id}/tasks`"""
        return await self._call(o.list_persona_tasks, [id], params)

    async def list_conversation_tasks(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.Task]:
        """List how the latest sleep went. `GET /v1/conversations/{id}/tasks`"""
        return await self._call(o.list_conversation_tasks, [id], params)

    async def put_day(self, id: str, date: str, **params: Unpack[p.PutDay]) -> m.Day:
        """Write a day by hand, in local times. Generation never overwrites it. `PUT /v1/personas/{id}/schedule/{date}`"""
        return await self._call(o.put_day, [id, date], params)

    async def delete_day(self, id: str, date: str, **params: Unpack[p.Options]) -> m.Day:
        """Delete one day's plan, so that the routine holds again. `DELETE /v1/personas/{id}/schedule/{date}`"""
        return await self._call(o.delete_day, [id, date], params)

    async def request_opener(self, id: str, **params: Unpack[p.RequestOpener]) -> m.RequestOpenerResult:
        """Have the persona write first. It always ends in `turn.completed` or `turn.failed`. `POST /v1/conversations/{id}/openers`"""
        return await self._call(o.request_opener, [id], params)

    async def put_persona_calendar(self, id: str, **params: Unpack[p.PutPersonaCalendar]) -> m.PersonaCalendar:
        """Have a persona's schedule follow an iCalendar address. `PUT /v1/personas/{id}/calendar`"""
        return await self._call(o.put_persona_calendar, [id], params)

    async def get_persona_calendar(self, id: str, **params: Unpack[p.Options]) -> m.PersonaCalendar:
        """Read the status and the events of a persona's calendar. `GET /v1/personas/{id}/calendar`"""
        return await self._call(o.get_persona_calendar, [id], params)

    async def delete_persona_calendar(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a persona's calendar, with its blocks. `DELETE /v1/personas/{id}/calendar`"""
        return await self._call(o.delete_persona_calendar, [id], params)

    async def refresh_persona_calendar(self, id: str, **params: Unpack[p.Options]) -> m.PersonaCalendar:
        """Fetch a persona's calendar now. `POST /v1/personas/{id}/calendar/refresh`"""
        return await self._call(o.refresh_persona_calendar, [id], params)

    async def put_user_calendar(self, user_id: str, **params: Unpack[p.PutUserCalendar]) -> m.UserCalendar:
        """Let personas know of the events at a user's iCalendar address, in direct chats. `PUT /v1/users/{userId}/calendar`"""
        return await self._call(o.put_user_calendar, [user_id], params)

    async def get_user_calendar(self, user_id: str, **params: Unpack[p.Options]) -> m.UserCalendar:
        """Read the status and the events of a user's calendar. `GET /v1/users/{userId}/calendar`"""
        return await self._call(o.get_user_calendar, [user_id], params)

    async def delete_user_calendar(self, user_id: str, **params: Unpack[p.Options]) -> None:
        """Delete a user's calendar, with its events and the drafts and traces that may have them. `DELETE /v1/users/{userId}/calendar`"""
        return await self._call(o.delete_user_calendar, [user_id], params)

    async def refresh_user_calendar(self, user_id: str, **params: Unpack[p.Options]) -> m.UserCalendar:
        """Fetch a user's calendar now. `POST /v1/users/{userId}/calendar/refresh`"""
        return await self._call(o.refresh_user_calendar, [user_id], params)

    async def post_message(self, **params: Unpack[p.PostMessage]) -> m.Receipt:
        """Post a user's message. The reply comes as events. `POST /v1/messages`"""
        return await self._call(o.post_message, [], params)

    async def mark_undelivered(self, id: str, **params: Unpack[p.MarkUndelivered]) -> m.Message:
        """Change a message's text, or report that the platform refused a bubble. `PATCH /v1/messages/{id}`"""
        return await self._call(o.mark_undelivered, [id], params)

    async def delete_message(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a message, with its files and the facts that came from it. `DELETE /v1/messages/{id}`"""
        return await self._call(o.delete_message, [id], params)

    async def get_message(self, id: str, **params: Unpack[p.Options]) -> m.GetMessageResultRoomMessage | m.GetMessageResultMessage:
        """Read a message of a conversation or of a room, with its external ids. `GET /v1/messages/{id}`"""
        return await self._call(o.get_message, [id], params)

    async def open_conversation(self, **params: Unpack[p.OpenConversation]) -> m.Conversation:
        """Find or make the conversation of a persona and a user, and apply any settings. `POST /v1/conversations`"""
        return await self._call(o.open_conversation, [], params)

    async def list_conversations(self, **params: Unpack[p.ListConversations]) -> m.Page[m.Conversation]:
        """List conversations, latest activity first. `GET /v1/conversations`"""
        return await self._call(o.list_conversations, [], params)

    async def get_conversation(self, id: str, **params: Unpack[p.Options]) -> m.GetConversationResult:
        """Read a conversation, with the turn that is to answer it. `GET /v1/conversations/{id}`"""
        return await self._call(o.get_conversation, [id], params)

    async def change_conversation(self, id: str, **params: Unpack[p.ChangeConversation]) -> m.Conversation:
        """Change or pause a conversation. `PATCH /v1/conversations/{id}`"""
        return await self._call(o.change_conversation, [id], params)

    async def delete_conversation(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a conversation with its messages, turns, events and memories. `DELETE /v1/conversations/{id}`"""
        return await self._call(o.delete_conversation, [id], params)

    async def list_messages(self, id: str, **params: Unpack[p.ListMessages]) -> m.Page[m.Message]:
        """List a conversation's messages. `GET /v1/conversations/{id}/messages`"""
        return await self._call(o.list_messages, [id], params)

    async def send_operator_message(self, id: str, **params: Unpack[p.SendOperatorMessage]) -> m.Message:
        """Send exactly this text, as the operator or in the name of the persona. `POST /v1/conversations/{id}/messages`"""
        return await self._call(o.send_operator_message, [id], params)

    async def get_conversation_availability(self, id: str, **params: Unpack[p.GetConversationAvailability]) -> m.Outlook:
        """Read how available the persona is to this user. `GET /v1/conversations/{id}/availability`"""
        return await self._call(o.get_conversation_availability, [id], params)

    async def set_conversation_availability(self, id: str, **params: Unpack[p.SetConversationAvailability]) -> m.Outlook:
        """Override the schedule for this user. A waiting turn is timed again. `PUT /v1/conversations/{id}/availability`"""
        return await self._call(o.set_conversation_availability, [id], params)

    async def clear_conversation_availability(self, id: str, **params: Unpack[p.Options]) -> m.Outlook:
        """Remove the conversation's overrides. `DELETE /v1/conversations/{id}/availability`"""
        return await self._call(o.clear_conversation_availability, [id], params)

    async def list_conversation_overrides(self, id: str, **params: Unpack[p.ListConversationOverrides]) -> m.Page[m.Override]:
        """List the overrides that have not ended, newest first. `GET /v1/conversations/{id}/availability/overrides`"""
        return await self._call(o.list_conversation_overrides, [id], params)

    async def add_conversation_override(self, id: str, **params: Unpack[p.AddConversationOverride]) -> m.Override:
        """Add an override, up to 100, and leave the others as they are. Where two overlap, the newer one holds. `POST /v1/conversations/{id}/availability/overrides`"""
        return await self._call(o.add_conversation_override, [id], params)

    async def delete_conversation_override(self, id: str, override_id: str, **params: Unpack[p.Options]) -> None:
        """Delete one override. `DELETE /v1/conversations/{id}/availability/overrides/{overrideId}`"""
        return await self._call(o.delete_conversation_override, [id, override_id], params)

    async def list_turns(self, **params: Unpack[p.ListTurns]) -> m.Page[m.TurnSummary]:
        """List turns, newest first. `GET /v1/turns`"""
        return await self._call(o.list_turns, [], params)

    async def get_turn(self, id: str, **params: Unpack[p.Options]) -> m.Turn:
        """Read a turn with its trace: steps, memories, prompt, tokens and delays. `GET /v1/turns/{id}`"""
        return await self._call(o.get_turn, [id], params)

    async def cancel_turn(self, id: str, **params: Unpack[p.Options]) -> None:
        """Cancel a turn that has not begun and answers no message: an opener, a reminder or a request in a room. `DELETE /v1/turns/{id}`"""
        return await self._call(o.cancel_turn, [id], params)

    async def retry_turn(self, id: str, **params: Unpack[p.Options]) -> m.TurnSummary:
        """Run a failed turn again, unless its messages have joined another. `POST /v1/turns/{id}/retry`"""
        return await self._call(o.retry_turn, [id], params)

    async def retry_turns(self, **params: Unpack[p.Options]) -> m.RetryTurnsResult:
        """Run every retryable turn again, up to 1000 a call. `POST /v1/turns/retry`"""
        return await self._call(o.retry_turns, [], params)

    async def regenerate_turn(self, id: str, **params: Unpack[p.RegenerateTurn]) -> m.RegenerateTurnResult:
        """Delete the newest reply, and have the persona answer again. `POST /v1/turns/{id}/regenerate`"""
        return await self._call(o.regenerate_turn, [id], params)

    async def put_reaction(self, id: str, **params: Unpack[p.PutReaction]) -> m.Reaction:
        """Set a user's reaction to a message, in place of any earlier one. `PUT /v1/messages/{id}/reaction`"""
        return await self._call(o.put_reaction, [id], params)

    async def delete_reaction(self, id: str, **params: Unpack[p.DeleteReaction]) -> None:
        """Take back a user's reaction. `DELETE /v1/messages/{id}/reaction`"""
        return await self._call(o.delete_reaction, [id], params)

    async def mark_conversation_read(self, id: str, **params: Unpack[p.MarkConversationRead]) -> m.MarkConversationReadResult:
        """Note that the user has read the conversation. `POST /v1/conversations/{id}/read`"""
        return await self._call(o.mark_conversation_read, [id], params)

    async def mark_room_read(self, id: str, **params: Unpack[p.MarkRoomRead]) -> m.MarkRoomReadResult:
        """Note that a user has read the room. `POST /v1/rooms/{id}/read`"""
        return await self._call(o.mark_room_read, [id], params)

    async def upload_file(self, content: Upload, **params: Unpack[p.UploadFile]) -> m.File:
        """Store a file, to attach to a message by its id. `POST /v1/files`"""
        return await self._call(o.upload_file, [], params, content)

    async def get_file(self, id: str, **params: Unpack[p.Options]) -> bytes:
        """Read a file's bytes, or a range of them (206). `GET /v1/files/{id}`"""
        return await self._call(o.get_file, [id], params)

    async def search_persona_memories(self, id: str, **params: Unpack[p.SearchPersonaMemories]) -> m.Page[m.Memory]:
        """Search the persona's own facts, or without a query list them, newest first. `GET /v1/personas/{id}/memories`"""
        return await self._call(o.search_persona_memories, [id], params)

    async def add_persona_memory(self, id: str, **params: Unpack[p.AddPersonaMemory]) -> m.Memory:
        """Add a fact that the persona knows with every user. `POST /v1/personas/{id}/memories`"""
        return await self._call(o.add_persona_memory, [id], params)

    async def change_persona_memory(self, id: str, memory_id: str, **params: Unpack[p.ChangePersonaMemory]) -> m.Memory:
        """Edit or pin one of the persona's own facts. `PATCH /v1/personas/{id}/memories/{memoryId}`"""
        return await self._call(o.change_persona_memory, [id, memory_id], params)

    async def forget_persona_memory(self, id: str, memory_id: str, **params: Unpack[p.ForgetPersonaMemory]) -> m.Forgetting | None:
        """Delete one of the persona's own facts. For one that came from the seed, edit the seed. `DELETE /v1/personas/{id}/memories/{memoryId}`"""
        return await self._call(o.forget_persona_memory, [id, memory_id], params)

    async def search_conversation_memories(self, id: str, **params: Unpack[p.SearchConversationMemories]) -> m.Page[m.Memory]:
        """Search as a turn does, best first. Without a query, list the conversation's facts. `GET /v1/conversations/{id}/memories`"""
        return await self._call(o.search_conversation_memories, [id], params)

    async def add_conversation_memory(self, id: str, **params: Unpack[p.AddConversationMemory]) -> m.Memory:
        """Add a fact for this conversation alone. `POST /v1/conversations/{id}/memories`"""
        return await self._call(o.add_conversation_memory, [id], params)

    async def change_conversation_memory(self, id: str, memory_id: str, **params: Unpack[p.ChangeConversationMemory]) -> m.Memory:
        """Edit or pin one of the conversation's facts. `PATCH /v1/conversations/{id}/memories/{memoryId}`"""
        return await self._call(o.change_conversation_memory, [id, memory_id], params)

    async def forget_conversation_memory(self, id: str, memory_id: str, **params: Unpack[p.ForgetConversationMemory]) -> m.Forgetting | None:
        """Forget a fact or a message, so that no model and no search sees it again. `DELETE /v1/conversations/{id}/memories/{memoryId}`"""
        return await self._call(o.forget_conversation_memory, [id, memory_id], params)

    async def share_memory(self, **params: Unpack[p.ShareMemory]) -> m.Page[m.ShareMemoryItem]:
        """Add one fact to many personas: to all of them, or to none. `POST /v1/memories`"""
        return await self._call(o.share_memory, [], params)

    async def import_history(self, id: str, **params: Unpack[p.ImportHistory]) -> m.ImportHistoryResult:
        """Import past messages. Nothing is answered, and a known `clientId` is skipped. `POST /v1/conversations/{id}/history`"""
        return await self._call(o.import_history, [id], params)

    async def import_chat_log(self, id: str, content: Upload, **params: Unpack[p.ImportChatLog]) -> m.ImportChatLogResult:
        """Import the bytes of a SillyTavern chat log as past messages. Those of an earlier import are skipped. `POST /v1/conversations/{id}/history/import`"""
        return await self._call(o.import_chat_log, [id], params, content)

    async def request_sleep(self, id: str, **params: Unpack[p.Options]) -> m.RequestSleepResult:
        """Turn new messages into facts now. It ends in `memory.consolidated` or `memory.failed`. `POST /v1/conversations/{id}/sleep`"""
        return await self._call(o.request_sleep, [id], params)

    async def create_room(self, **params: Unpack[p.CreateRoom]) -> m.Room:
        """Make a room, in which several personas and users share one chat. `POST /v1/rooms`"""
        return await self._call(o.create_room, [], params)

    async def list_rooms(self, **params: Unpack[p.ListRooms]) -> m.Page[m.Room]:
        """List rooms, latest activity first. `GET /v1/rooms`"""
        return await self._call(o.list_rooms, [], params)

    async def get_room(self, id: str, **params: Unpack[p.Options]) -> m.GetRoomResult:
        """Read a room. `GET /v1/rooms/{id}`"""
        return await self._call(o.get_room, [id], params)

    async def change_room(self, id: str, **params: Unpack[p.ChangeRoom]) -> m.Room:
        """Change or pause a room, or change its personas. `PATCH /v1/rooms/{id}`"""
        return await self._call(o.change_room, [id], params)

    async def delete_room(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a room with its messages, turns, events and memories. `DELETE /v1/rooms/{id}`"""
        return await self._call(o.delete_room, [id], params)

    async def post_room_message(self, id: str, **params: Unpack[p.PostRoomMessage]) -> m.RoomReceipt:
        """Post a user's message, or have a persona say exactly this text. Replies come as events. `POST /v1/rooms/{id}/messages`"""
        return await self._call(o.post_room_message, [id], params)

    async def list_room_messages(self, id: str, **params: Unpack[p.ListRoomMessages]) -> m.Page[m.RoomMessage]:
        """List a room's messages. `GET /v1/rooms/{id}/messages`"""
        return await self._call(o.list_room_messages, [id], params)

    async def request_room_turn(self, id: str, **params: Unpack[p.RequestRoomTurn]) -> m.RequestRoomTurnResult:
        """Have a persona speak. `POST /v1/rooms/{id}/turns`"""
        return await self._call(o.request_room_turn, [id], params)

    async def list_room_users(self, id: str, **params: Unpack[p.ListRoomUsers]) -> m.Page[m.RoomUser]:
        """List the users who are admitted to a room. `GET /v1/rooms/{id}/users`"""
        return await self._call(o.list_room_users, [id], params)

    async def admit_room_user(self, id: str, user_id: str, **params: Unpack[p.Options]) -> None:
        """Admit a user, whose tokens then reach the room. A key's message for a user admits them too. `PUT /v1/rooms/{id}/users/{userId}`"""
        return await self._call(o.admit_room_user, [id, user_id], params)

    async def dismiss_room_user(self, id: str, user_id: str, **params: Unpack[p.Options]) -> None:
        """End a user's admission. Their messages stay. `DELETE /v1/rooms/{id}/users/{userId}`"""
        return await self._call(o.dismiss_room_user, [id, user_id], params)

    async def search_room_memories(self, id: str, **params: Unpack[p.SearchRoomMemories]) -> m.Page[m.Memory]:
        """Search the room's facts and messages, best first. Without a query, list its facts. `GET /v1/rooms/{id}/memories`"""
        return await self._call(o.search_room_memories, [id], params)

    async def add_room_memory(self, id: str, **params: Unpack[p.AddRoomMemory]) -> m.Memory:
        """Add a fact that every persona knows in this room. `POST /v1/rooms/{id}/memories`"""
        return await self._call(o.add_room_memory, [id], params)

    async def change_room_memory(self, id: str, memory_id: str, **params: Unpack[p.ChangeRoomMemory]) -> m.Memory:
        """Edit or pin one of the room's facts. `PATCH /v1/rooms/{id}/memories/{memoryId}`"""
        return await self._call(o.change_room_memory, [id, memory_id], params)

    async def forget_room_memory(self, id: str, memory_id: str, **params: Unpack[p.ForgetRoomMemory]) -> m.Forgetting | None:
        """Forget a fact or a message, so that no model and no search sees it again. `DELETE /v1/rooms/{id}/memories/{memoryId}`"""
        return await self._call(o.forget_room_memory, [id, memory_id], params)

    async def import_room_history(self, id: str, **params: Unpack[p.ImportRoomHistory]) -> m.ImportRoomHistoryResult:
        """Import past messages. Nothing is answered, and a known `clientId` is skipped. `POST /v1/rooms/{id}/history`"""
        return await self._call(o.import_room_history, [id], params)

    async def request_room_sleep(self, id: str, **params: Unpack[p.Options]) -> m.RequestRoomSleepResult:
        """Turn new messages into facts now. It ends in `room.memory.consolidated` or `room.memory.failed`. `POST /v1/rooms/{id}/sleep`"""
        return await self._call(o.request_room_sleep, [id], params)

    async def list_room_tasks(self, id: str, **params: Unpack[p.Options]) -> m.Page[m.Task]:
        """List how the latest sleep went. `GET /v1/rooms/{id}/tasks`"""
        return await self._call(o.list_room_tasks, [id], params)

    async def create_collection(self, **params: Unpack[p.CreateCollection]) -> m.Collection:
        """Make a collection of documents, which personas name in `collections`. `POST /v1/collections`"""
        return await self._call(o.create_collection, [], params)

    async def list_collections(self, **params: Unpack[p.ListCollections]) -> m.Page[m.Collection]:
        """List collections by id. `GET /v1/collections`"""
        return await self._call(o.list_collections, [], params)

    async def get_collection(self, id: str, **params: Unpack[p.Options]) -> m.Collection:
        """Read a collection. `GET /v1/collections/{id}`"""
        return await self._call(o.get_collection, [id], params)

    async def delete_collection(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a collection with its documents. It is refused while a persona draws on it. `DELETE /v1/collections/{id}`"""
        return await self._call(o.delete_collection, [id], params)

    async def search_collection(self, id: str, **params: Unpack[p.SearchCollection]) -> m.Page[m.Passage]:
        """Search a collection's passages, best first. `GET /v1/collections/{id}/search`"""
        return await self._call(o.search_collection, [id], params)

    async def list_documents(self, id: str, **params: Unpack[p.ListDocuments]) -> m.Page[m.Document]:
        """List a collection's documents by name. `GET /v1/collections/{id}/documents`"""
        return await self._call(o.list_documents, [id], params)

    async def put_document(self, id: str, name: str, content: Upload, **params: Unpack[p.Options]) -> m.Document:
        """Upload or replace a document. It ends in `document.ready` or `document.failed`. `PUT /v1/collections/{id}/documents/{name}`"""
        return await self._call(o.put_document, [id, name], params, content)

    async def get_document(self, id: str, name: str, **params: Unpack[p.Options]) -> m.Document:
        """Read a document's status. `GET /v1/collections/{id}/documents/{name}`"""
        return await self._call(o.get_document, [id, name], params)

    async def delete_document(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Delete a document. `DELETE /v1/collections/{id}/documents/{name}`"""
        return await self._call(o.delete_document, [id, name], params)

    async def put_story(self, id: str, **params: Unpack[p.PutStory]) -> m.Story:
        """Save a story, from YAML or JSON. Runs that have begun keep their version. `PUT /v1/stories/{id}`"""
        return await self._call(o.put_story, [id], params)

    async def get_story(self, id: str, **params: Unpack[p.Options]) -> m.Story:
        """Read a story. `GET /v1/stories/{id}`"""
        return await self._call(o.get_story, [id], params)

    async def delete_story(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a story. Runs that have begun go on. `DELETE /v1/stories/{id}`"""
        return await self._call(o.delete_story, [id], params)

    async def list_stories(self, **params: Unpack[p.ListStories]) -> m.Page[m.StorySummary]:
        """List stories by id. `GET /v1/stories`"""
        return await self._call(o.list_stories, [], params)

    async def start_story_run(self, id: str, **params: Unpack[p.StartStoryRun]) -> m.StoryRun:
        """Start a story in a conversation or a room. It ends in `story.completed` or `story.failed`. `POST /v1/stories/{id}/runs`"""
        return await self._call(o.start_story_run, [id], params)

    async def list_story_runs(self, id: str, **params: Unpack[p.ListStoryRuns]) -> m.Page[m.StoryRunSummary]:
        """List a story's runs, newest first. `GET /v1/stories/{id}/runs`"""
        return await self._call(o.list_story_runs, [id], params)

    async def list_all_story_runs(self, **params: Unpack[p.ListAllStoryRuns]) -> m.Page[m.StoryRunSummary]:
        """List the runs of all stories, newest first. `GET /v1/story-runs`"""
        return await self._call(o.list_all_story_runs, [], params)

    async def get_story_run(self, id: str, run_id: str, **params: Unpack[p.Options]) -> m.StoryRun:
        """Read a run, with how each beat stands. `GET /v1/stories/{id}/runs/{runId}`"""
        return await self._call(o.get_story_run, [id, run_id], params)

    async def cancel_story_run(self, id: str, run_id: str, **params: Unpack[p.Options]) -> m.StoryRun:
        """Cancel a run. One that has ended stays as it is. `DELETE /v1/stories/{id}/runs/{runId}`"""
        return await self._call(o.cancel_story_run, [id, run_id], params)

    async def list_actions(self, id: str, **params: Unpack[p.ListActions]) -> m.Page[m.Action]:
        """List a persona's actions, by name. `GET /v1/personas/{id}/actions`"""
        return await self._call(o.list_actions, [id], params)

    async def put_action(self, id: str, name: str, **params: Unpack[p.PutAction]) -> m.PutActionResult:
        """Give a persona an action, or replace it. `search_memory`, `set_reminder`, `hand_off` and `web_search` are built in. `PUT /v1/personas/{id}/actions/{name}`"""
        return await self._call(o.put_action, [id, name], params)

    async def delete_action(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Take an action away. Its calls that have not run never will. `DELETE /v1/personas/{id}/actions/{name}`"""
        return await self._call(o.delete_action, [id, name], params)

    async def rotate_action_secret(self, id: str, name: str, **params: Unpack[p.RotateActionSecret]) -> m.RotateActionSecretResult:
        """Make a new secret. For a while, each call carries both signatures. `POST /v1/personas/{id}/actions/{name}/rotate`"""
        return await self._call(o.rotate_action_secret, [id, name], params)

    async def list_action_calls(self, **params: Unpack[p.ListActionCalls]) -> m.Page[m.ActionCall]:
        """List the calls that personas have made of their actions, newest first. `GET /v1/action-calls`"""
        return await self._call(o.list_action_calls, [], params)

    async def get_action_call(self, id: str, **params: Unpack[p.Options]) -> m.ActionCall:
        """Read a call. `GET /v1/action-calls/{id}`"""
        return await self._call(o.get_action_call, [id], params)

    async def decide_action_call(self, id: str, **params: Unpack[p.DecideActionCall]) -> m.ActionCall:
        """Approve or deny a waiting call. The first decision wins. An operator's approval needs an admin key. `POST /v1/action-calls/{id}/decision`"""
        return await self._call(o.decide_action_call, [id], params)

    async def list_tool_servers(self, **params: Unpack[p.ListToolServers]) -> m.Page[m.ToolServer]:
        """List the MCP servers that are attached, by id. `GET /v1/tool-servers`"""
        return await self._call(o.list_tool_servers, [], params)

    async def list_tools(self, id: str, **params: Unpack[p.ListTools]) -> m.Page[m.Tool]:
        """Ask a server for its tools, and list them by name. `GET /v1/tool-servers/{id}/tools`"""
        return await self._call(o.list_tools, [id], params)

    async def put_tool_server(self, id: str, **params: Unpack[p.PutToolServer]) -> m.ToolServer:
        """Attach an MCP server, or change its address or headers. Nothing is sent to it yet. `PUT /v1/tool-servers/{id}`"""
        return await self._call(o.put_tool_server, [id], params)

    async def get_tool_server(self, id: str, **params: Unpack[p.Options]) -> m.ToolServer:
        """Read a tool server. `GET /v1/tool-servers/{id}`"""
        return await self._call(o.get_tool_server, [id], params)

    async def delete_tool_server(self, id: str, **params: Unpack[p.Options]) -> None:
        """Detach a tool server. This is refused while an action uses it. `DELETE /v1/tool-servers/{id}`"""
        return await self._call(o.delete_tool_server, [id], params)

    async def create_trigger(self, **params: Unpack[p.CreateTrigger]) -> m.Trigger:
        """Have a persona act by cron, at a time, or after a silence. `POST /v1/triggers`"""
        return await self._call(o.create_trigger, [], params)

    async def list_triggers(self, **params: Unpack[p.ListTriggers]) -> m.Page[m.Trigger]:
        """List triggers, newest first. `GET /v1/triggers`"""
        return await self._call(o.list_triggers, [], params)

    async def get_trigger(self, id: str, **params: Unpack[p.Options]) -> m.Trigger:
        """Get a trigger, with its next time and what happened at its last. `GET /v1/triggers/{id}`"""
        return await self._call(o.get_trigger, [id], params)

    async def change_trigger(self, id: str, **params: Unpack[p.ChangeTrigger]) -> m.Trigger:
        """Change, pause or resume a trigger. A new time replaces the old one, as does a new thing to do. `PATCH /v1/triggers/{id}`"""
        return await self._call(o.change_trigger, [id], params)

    async def delete_trigger(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete a trigger. `DELETE /v1/triggers/{id}`"""
        return await self._call(o.delete_trigger, [id], params)

    async def list_trigger_occurrences(self, id: str, **params: Unpack[p.ListTriggerOccurrences]) -> m.Page[m.ChatOccurrence]:
        """List what last happened in each direct conversation that a trigger has reached. `GET /v1/triggers/{id}/occurrences`"""
        return await self._call(o.list_trigger_occurrences, [id], params)

    async def give_feedback(self, id: str, **params: Unpack[p.GiveFeedback]) -> m.Feedback:
        """Rate a persona's message. Rating it again replaces the feedback. `POST /v1/messages/{id}/feedback`"""
        return await self._call(o.give_feedback, [id], params)

    async def delete_feedback(self, id: str, **params: Unpack[p.Options]) -> None:
        """Take back a message's feedback. `DELETE /v1/messages/{id}/feedback`"""
        return await self._call(o.delete_feedback, [id], params)

    async def list_feedback(self, **params: Unpack[p.ListFeedback]) -> m.Page[m.Feedback]:
        """List feedback, newest first, or export preference pairs as JSON Lines. `GET /v1/feedback`"""
        return await self._call(o.list_feedback, [], params)

    async def list_proposals(self, id: str, **params: Unpack[p.ListProposals]) -> m.Page[m.Proposal]:
        """List the rules that Kith has proposed from feedback, newest first. `GET /v1/personas/{id}/proposals`"""
        return await self._call(o.list_proposals, [id], params)

    async def decide_proposal(self, id: str, proposal_id: str, **params: Unpack[p.DecideProposal]) -> m.Proposal:
        """Accept a proposed rule, which adds it to the persona's `rules`, or reject it. `POST /v1/personas/{id}/proposals/{proposalId}/decision`"""
        return await self._call(o.decide_proposal, [id, proposal_id], params)

    async def list_conversation_digests(self, id: str, **params: Unpack[p.ListConversationDigests]) -> m.Page[m.Digest]:
        """List the conversation's digests, newest first, with what became of their mails. `GET /v1/conversations/{id}/digests`"""
        return await self._call(o.list_conversation_digests, [id], params)

    async def list_room_digests(self, id: str, **params: Unpack[p.ListRoomDigests]) -> m.Page[m.Digest]:
        """List the room's digests, newest first, with what became of their mails. `GET /v1/rooms/{id}/digests`"""
        return await self._call(o.list_room_digests, [id], params)

    async def list_events(self, **params: Unpack[p.ListEvents]) -> m.Page[m.Event]:
        """Poll the event log. Without a cursor it starts at the oldest event. `GET /v1/events`"""
        return await self._call(o.list_events, [], params)

    async def create_webhook(self, **params: Unpack[p.CreateWebhook]) -> m.CreateWebhookResult:
        """Add an endpoint that gets events, signed as Standard Webhooks. `POST /v1/webhooks`"""
        return await self._call(o.create_webhook, [], params)

    async def list_webhooks(self, **params: Unpack[p.ListWebhooks]) -> m.Page[m.Webhook]:
        """List endpoints, oldest first. `GET /v1/webhooks`"""
        return await self._call(o.list_webhooks, [], params)

    async def get_webhook(self, id: str, **params: Unpack[p.Options]) -> m.GetWebhookResult:
        """Read an endpoint. `GET /v1/webhooks/{id}`"""
        return await self._call(o.get_webhook, [id], params)

    async def change_webhook(self, id: str, **params: Unpack[p.ChangeWebhook]) -> m.Webhook:
        """Change, disable or enable an endpoint. `PATCH /v1/webhooks/{id}`"""
        return await self._call(o.change_webhook, [id], params)

    async def delete_webhook(self, id: str, **params: Unpack[p.Options]) -> None:
        """Delete an endpoint with its deliveries. `DELETE /v1/webhooks/{id}`"""
        return await self._call(o.delete_webhook, [id], params)

    async def rotate_webhook_secret(self, id: str, **params: Unpack[p.RotateWebhookSecret]) -> m.RotateWebhookSecretResult:
        """Make a new secret. For a while, each request carries both signatures. `POST /v1/webhooks/{id}/rotate`"""
        return await self._call(o.rotate_webhook_secret, [id], params)

    async def test_webhook(self, id: str, **params: Unpack[p.Options]) -> m.TestWebhookResult:
        """Send a `webhook.test` event to this endpoint alone. `POST /v1/webhooks/{id}/test`"""
        return await self._call(o.test_webhook, [id], params)

    async def list_deliveries(self, id: str, **params: Unpack[p.ListDeliveries]) -> m.Page[m.Delivery]:
        """List deliveries with their attempts, newest first. `GET /v1/webhooks/{id}/deliveries`"""
        return await self._call(o.list_deliveries, [id], params)

    async def retry_deliveries(self, id: str, **params: Unpack[p.Options]) -> m.RetryDeliveriesResult:
        """Try pending deliveries now, without waiting for their next attempt. `POST /v1/webhooks/{id}/retry`"""
        return await self._call(o.retry_deliveries, [id], params)

    async def replay_deliveries(self, id: str, **params: Unpack[p.ReplayDeliveries]) -> m.ReplayDeliveriesResult:
        """Send dead deliveries again, in order and under their first ids. `POST /v1/webhooks/{id}/replay`"""
        return await self._call(o.replay_deliveries, [id], params)

    async def get_persona_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> m.NamedCursor:
        """Read how far a reader of the persona's events has come. `GET /v1/personas/{id}/cursors/{name}`"""
        return await self._call(o.get_persona_cursor, [id, name], params)

    async def put_persona_cursor(self, id: str, name: str, **params: Unpack[p.PutPersonaCursor]) -> m.NamedCursor:
        """Store that under a name, so that the reader needs no storage. `PUT /v1/personas/{id}/cursors/{name}`"""
        return await self._call(o.put_persona_cursor, [id, name], params)

    async def delete_persona_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Delete a named cursor. `DELETE /v1/personas/{id}/cursors/{name}`"""
        return await self._call(o.delete_persona_cursor, [id, name], params)

    async def get_conversation_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> m.NamedCursor:
        """Read how far a reader has come in one conversation. `GET /v1/conversations/{id}/cursors/{name}`"""
        return await self._call(o.get_conversation_cursor, [id, name], params)

    async def put_conversation_cursor(self, id: str, name: str, **params: Unpack[p.PutConversationCursor]) -> m.NamedCursor:
        """Store that under a name. `PUT /v1/conversations/{id}/cursors/{name}`"""
        return await self._call(o.put_conversation_cursor, [id, name], params)

    async def delete_conversation_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Delete a named cursor. `DELETE /v1/conversations/{id}/cursors/{name}`"""
        return await self._call(o.delete_conversation_cursor, [id, name], params)

    async def get_room_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> m.NamedCursor:
        """Read how far a reader has come in one room. `GET /v1/rooms/{id}/cursors/{name}`"""
        return await self._call(o.get_room_cursor, [id, name], params)

    async def put_room_cursor(self, id: str, name: str, **params: Unpack[p.PutRoomCursor]) -> m.NamedCursor:
        """Store that under a name. `PUT /v1/rooms/{id}/cursors/{name}`"""
        return await self._call(o.put_room_cursor, [id, name], params)

    async def delete_room_cursor(self, id: str, name: str, **params: Unpack[p.Options]) -> None:
        """Delete a named cursor. `DELETE /v1/rooms/{id}/cursors/{name}`"""
        return await self._call(o.delete_room_cursor, [id, name], params)

    async def list_leases(self, id: str, **params: Unpack[p.ListLeases]) -> m.Page[m.Lease]:
        """List the persona's leases that have not expired, by name. It has at most 100. `GET /v1/personas/{id}/leases`"""
        return await self._call(o.list_leases, [id], params)

    async def take_lease(self, id: str, name: str, **params: Unpack[p.TakeLease]) -> m.TakeLeaseResult:
        """Take or renew a lease if it is free, expired or yours, so that one process of several does a job. `PUT /v1/personas/{id}/leases/{name}`"""
        return await self._call(o.take_lease, [id, name], params)

    async def release_lease(self, id: str, name: str, **params: Unpack[p.ReleaseLease]) -> None:
        """Give up a lease, or stop waiting for it. A lease that another holds stays as it is. `DELETE /v1/personas/{id}/leases/{name}`"""
        return await self._call(o.release_lease, [id, name], params)

    async def put_external_id(self, id: str, external_id: str, **params: Unpack[p.Options]) -> None:
        """Note an id that a chat platform gave a message. A message has at most 100. `PUT /v1/messages/{id}/external-ids/{externalId}`"""
        return await self._call(o.put_external_id, [id, external_id], params)

    async def list_external_ids(self, id: str, **params: Unpack[p.ListExternalIds]) -> m.Page[str]:
        """List a message's external ids, oldest first. They are still listed after the message is deleted. `GET /v1/messages/{id}/external-ids`"""
        return await self._call(o.list_external_ids, [id], params)

    async def put_user(self, user_id: str, **params: Unpack[p.PutUser]) -> m.User:
        """Describe a user, for every persona. A field that is left out keeps its value. `PUT /v1/users/{userId}`"""
        return await self._call(o.put_user, [user_id], params)

    async def get_user(self, user_id: str, **params: Unpack[p.Options]) -> m.User:
        """Read what was said of a user. `GET /v1/users/{userId}`"""
        return await self._call(o.get_user, [user_id], params)

    async def erase_user(self, user_id: str, **params: Unpack[p.Options]) -> None:
        """Erase a user: conversations, lines in rooms, files, memories, events, deliveries and tokens. Usage stays, without the id. `DELETE /v1/users/{userId}`"""
        return await self._call(o.erase_user, [user_id], params)

    async def export_user(self, user_id: str, **params: Unpack[p.Options]) -> m.ExportUserResult:
        """Read everything that is held on a user. `GET /v1/users/{userId}/export`"""
        return await self._call(o.export_user, [user_id], params)

    async def list_usage(self, **params: Unpack[p.ListUsage]) -> m.Page[m.Usage]:
        """Read tokens and cost, by day, persona, user, purpose, model or variant. `GET /v1/usage`"""
        return await self._call(o.list_usage, [], params)

    async def get_caller(self, **params: Unpack[p.Options]) -> m.GetCallerResult:
        """Read what the calling key or token may do. `GET /v1/caller`"""
        return await self._call(o.get_caller, [], params)

    async def create_key(self, **params: Unpack[p.CreateKey]) -> m.CreateKeyResult:
        """Make an API key. Only its hash is kept, so it is shown only here. `POST /v1/keys`"""
        return await self._call(o.create_key, [], params)

    async def list_keys(self, **params: Unpack[p.ListKeys]) -> m.Page[m.Key]:
        """List keys, oldest first. `GET /v1/keys`"""
        return await self._call(o.list_keys, [], params)

    async def revoke_key(self, id: str, **params: Unpack[p.Options]) -> None:
        """Revoke a key and the tokens that it made. `DELETE /v1/keys/{id}`"""
        return await self._call(o.revoke_key, [id], params)

    async def create_token(self, **params: Unpack[p.CreateToken]) -> m.CreateTokenResult:
        """Make a short-lived token for one user's browser. `POST /v1/tokens`"""
        return await self._call(o.create_token, [], params)

    async def list_audit(self, **params: Unpack[p.ListAudit]) -> m.Page[m.AuditEntry]:
        """List changes made through the API, newest first. `GET /v1/audit`"""
        return await self._call(o.list_audit, [], params)

    async def list_flags(self, **params: Unpack[p.ListFlags]) -> m.Page[m.ListFlagsItem]:
        """List `safety.flagged` and `room.safety.flagged` events, newest first. `GET /v1/safety/flags`"""
        return await self._call(o.list_flags, [], params)

    async def change_flag(self, id: str, **params: Unpack[p.ChangeFlag]) -> m.ChangeFlagResult:
        """Mark a flag as handled, or open it again. `PATCH /v1/safety/flags/{id}`"""
        return await self._call(o.change_flag, [id], params)

    async def get_fleet(self, **params: Unpack[p.Options]) -> m.Fleet:
        """Read the state of the whole installation. `GET /v1/fleet`"""
        return await self._call(o.get_fleet, [], params)

    async def change_fleet(self, **params: Unpack[p.ChangeFleet]) -> m.Fleet:
        """Pause or resume every persona. Messages are still accepted, and crises answered. `PATCH /v1/fleet`"""
        return await self._call(o.change_fleet, [], params)

# Generated from the OpenAPI document by `.ci/python generate`. Do not edit.
# ruff: noqa: F401
import datetime as dt
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from .._model import ByType, Model as Model, Page as Page, UnknownEvent as UnknownEvent

class ActionRequestData(Model):
    name: str
    arguments: dict[str, Any]
    persona_id: str
    user_id: str
    """In a room, the user whom it was made for. It is empty if there is none."""
    conversation_id: str
    room_id: str | None = None
    """Only in a room, where `conversationId` names no conversation."""
    turn_id: str
    metadata: dict[str, Any]

class ActionRequest(Model):
    id: str
    type: Literal["action.call"]
    timestamp: dt.datetime
    data: ActionRequestData

class Availability(Model):
    mode: Literal["online", "do_not_disturb", "offline"] | str
    reason: str | None
    source: Literal["default", "schedule", "manual", "tool"] | str
    from_: dt.datetime | None
    until: dt.datetime | None

class PersonaHints(Model):
    personality: str | list[str] | None = None
    history: str | list[str] | None = None
    values: str | list[str] | None = None
    likes: str | list[str] | None = None
    dislikes: str | list[str] | None = None
    relationships: str | list[str] | None = None

class PersonaExamplesItem(Model):
    user: str | None = None
    """What the persona answers. Without it, the persona writes first."""
    persona: list[str]

class PersonaPromptNote(Model):
    text: str
    depth: int | None = None

class PersonaPrompt(Model):
    manner: str | None = None
    """Replaces Kith's advice on how to write. `{{original}}` stands for that advice."""
    scenario: str | None = None
    """Where the chat takes place, and what the two are to each other."""
    note: PersonaPromptNote | None = None
    """A text that stands in the chat, `depth` messages before its end."""
    post_history: str | None = None
    """Comes after the chat."""

class PersonaSampling(Model):
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | str | None = None

PersonaVariantsValuePromptNote: TypeAlias = PersonaPromptNote

PersonaVariantsValuePrompt: TypeAlias = PersonaPrompt

PersonaVariantsValueSampling: TypeAlias = PersonaSampling

class PersonaVariantsValueModels(Model):
    initialization: str | list[str] | None = None
    schedule: str | list[str] | None = None
    conversation: str | list[str] | None = None
    rewrite: str | list[str] | None = None
    mandatory_memory: str | list[str] | None = None
    contextual_memory: str | list[str] | None = None
    memory_extraction: str | list[str] | None = None
    embedding: str | list[str] | None = None
    rerank: str | list[str] | None = None
    image: str | list[str] | None = None
    safety: str | list[str] | None = None
    speaker: str | list[str] | None = None
    vision: str | list[str] | None = None
    transcription: str | list[str] | None = None
    speech: str | list[str] | None = None

class PersonaVariantsValue(Model):
    weight: float
    """Its share of new conversations. At 0 it gets only those set to it."""
    prompt: PersonaVariantsValuePrompt | None = None
    """Each section that is given replaces the persona's."""
    sampling: PersonaVariantsValueSampling | None = None
    models: PersonaVariantsValueModels | None = None

class PersonaStyle(Model):
    description: str
    """How the persona texts."""
    bubbles: Literal["sentence", "message"] | str
    """`sentence` cuts a message at its line breaks, and a long one between sentences. `message` keeps each whole."""
    prose: Literal["chat", "roleplay"] | str
    """`chat` is plain texts. `roleplay` keeps narration and markup."""
    speed: float
    """2 answers and types twice as fast as the usual person."""

class PersonaRoutineItem(Model):
    start: str
    end: str
    """An end at or before the start is on the next day."""
    activity: Literal["sleep", "work", "study", "job_search", "travel", "commute", "rest", "meal", "exercise", "errand", "social", "free"] | str
    mode: Literal["online", "do_not_disturb", "offline"] | str | None = None
    """The activity's usual mode, if left out."""
    title: str | None = None
    description: str | None = None
    metadata: dict[str, Any] | None = None
    """Your own data. It never reaches a model."""
    days: list[Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"] | str] | None = None
    """Every day, if left out."""

class PersonaInRooms(Model):
    nicknames: list[str] | None = None
    """Further names that it answers to."""
    keywords: list[str] | None = None
    """It may take up a line for nobody that has one of these words or phrases."""
    talkativeness: float | None = None
    """How readily it takes up a line for nobody: 0.5 if left out, and never at 0."""

class PersonaMedia(Model):
    voice: bool | str | None = None
    """It may send voice notes: in this voice of the `speech` model, or with true in the default one."""
    pictures: bool | Literal["gallery", "drawn"] | str | None = None
    """It may send pictures: from its gallery, drawn by the `image` model, or with true both."""
    reactions: bool | None = None
    """It may react to a message with an emoji."""

PersonaModels: TypeAlias = PersonaVariantsValueModels

class PersonaBudget(Model):
    cost: float | None = None
    """In the currency of the configured prices."""
    tokens: int | None = None
    """Input and output together."""

class Persona(Model):
    id: str
    version: int
    """Rises with each change to the persona. It is also the `ETag`."""
    status: Literal["preparing", "ready", "failed"] | str
    failure: str | None
    """Why preparing failed. The persona still answers, from its seed."""
    display_name: str
    seed: str
    """Who the persona is, in free text."""
    hints: PersonaHints
    biography: str | None
    examples: list[PersonaExamplesItem]
    """How the persona texts. With none, some are made from the seed."""
    greetings: list[str]
    """First messages. Opening a conversation with `greet` sends one."""
    prompt: PersonaPrompt
    rules: list[str]
    """Short rules for every reply. Accepting a proposal adds one."""
    sampling: PersonaSampling
    """For replies. What is left out follows `sampling.conversation` of the config."""
    variants: dict[str, PersonaVariantsValue]
    state: dict[str, Any] | None
    """A JSON Schema of an object, with defaults. Each conversation's `state` fits it."""
    style: PersonaStyle
    timezone: str
    locale: str
    country: str | None
    pace: Literal["instant", "brisk", "human"] | str
    routine: list[PersonaRoutineItem]
    """The usual week. It holds on each day that has no plan; gaps are free time."""
    openers: bool
    """Whether it writes first, to users who have written before."""
    memory: Literal["auto", "explicit", "off"] | str
    collections: list[str]
    """The ids of the collections of documents that it draws on."""
    in_rooms: PersonaInRooms
    """When it speaks in a room."""
    media: PersonaMedia
    """What it may send besides text."""
    disclosure: Literal["message", "host"] | str
    """`host` if your own interface tells users that this is an AI."""
    models: PersonaModels
    """Its own model for any purpose, in place of the configured one."""
    budget: PersonaBudget | None
    """What it may spend in a UTC day. Null follows `budgets.persona` of the config."""
    metadata: dict[str, Any]
    generated: list[Literal["biography", "examples", "routine", "style.description", "style.bubbles", "style.speed"] | str]
    """The fields that were made from the seed. An edit of the seed revises these, and no others."""
    image_url: str | None
    """A path on the gateway."""
    paused: bool
    memory_space: str
    """The name of the IdentityDB space that has its own facts."""
    created_at: dt.datetime

class ProblemErrorsItem(Model):
    path: str
    message: str

class Problem(Model):
    type: str
    title: str
    status: int
    code: str
    """Stable: branch on this."""
    detail: str
    errors: list[ProblemErrorsItem] | None = None

class Outlook(Model):
    current: Availability
    next: Availability | None

class Override(Model):
    mode: Literal["online", "do_not_disturb", "offline"] | str
    reason: str | None
    source: Literal["default", "schedule", "manual", "tool"] | str
    from_: dt.datetime | None
    until: dt.datetime | None
    id: str

class PreviewPromptItem(Model):
    role: Literal["system", "user", "assistant"] | str
    content: str

class PreviewUsage(Model):
    input_tokens: int
    cached_tokens: int
    """A part of `inputTokens`."""
    output_tokens: int
    cost: float
    """Models without a configured price count as 0."""

class Preview(Model):
    prompt: list[PreviewPromptItem]
    tokens: int
    """An estimate of the prompt's size."""
    warnings: list[str]
    """What the prompt has no room for, or why the reply is empty."""
    reply: list[str] | None = None
    """The bubbles."""
    state: dict[str, Any] | None = None
    """The state after the reply, if that changed it."""
    model: str | None = None
    usage: PreviewUsage | None = None

class PersonaVersion(Model):
    version: int
    at: dt.datetime
    cause: Literal["created", "changed", "prepared", "restored", "imported", "image", "rule"] | str
    """`prepared` is what a model made from the seed. `rule` is an accepted proposal."""
    restored_from: int | None
    changed: list[str]
    """The fields that differ from the version before."""

class ComparedVersionChangesItem(Model):
    field: str
    before: Any | None = None
    after: Any | None = None

class ComparedVersion(Model):
    version: int
    at: dt.datetime
    cause: Literal["created", "changed", "prepared", "restored", "imported", "image", "rule"] | str
    """`prepared` is what a model made from the seed. `rule` is an accepted proposal."""
    restored_from: int | None
    changed: list[str]
    """The fields that differ from the version before."""
    persona: dict[str, Any]
    """The persona at that version, as Kith's own file without added facts and days."""
    against: int | None
    """The version that `changes` start from."""
    changes: list[ComparedVersionChangesItem]

class VariantResult(Model):
    name: str | None
    """Null for what was said under no variant."""
    weight: float | None
    """Null if the persona has no such variant now."""
    conversations: int
    replies: int
    """Calls of the `conversation` model."""
    up: int
    down: int
    tokens: int
    cost: float

class Profile(Model):
    id: str
    display_name: str
    image_url: str | None
    availability: Availability

class GalleryPicture(Model):
    name: str
    description: str
    media_type: str
    size: int
    url: str
    """A path on the gateway."""
    created_at: dt.datetime

class Task(Model):
    id: str
    """Differs from run to run."""
    kind: Literal["day_plan", "outline", "sleep"] | str
    date: str | None
    """The day that is planned, or the first of an outline."""
    status: Literal["pending", "succeeded", "failed"] | str
    detail: str | None
    """Why it failed, or why it is still pending."""
    at: dt.datetime

class DayBlocksItem(Model):
    start: str
    end: str
    """An end at or before the start is on the next day."""
    activity: Literal["sleep", "work", "study", "job_search", "travel", "commute", "rest", "meal", "exercise", "errand", "social", "free"] | str
    mode: Literal["online", "do_not_disturb", "offline"] | str
    kind: Literal["routine", "special"] | str
    """A special block becomes a fact of the persona's past."""
    title: str | None = None
    description: str | None = None
    metadata: dict[str, Any] | None = None
    starts_at: dt.datetime
    ends_at: dt.datetime

DayCalendarItem: TypeAlias = DayBlocksItem

class Day(Model):
    date: str
    source: Literal["manual", "generated", "routine"] | str
    outline: str | None
    blocks: list[DayBlocksItem]
    calendar: list[DayCalendarItem] | None = None
    """The blocks from the persona's calendar, if it has one. They beat `blocks`."""

class PersonaCalendarLastError(Model):
    code: Literal["unreachable", "http_error", "too_large", "not_a_calendar", "cut_short", "unreadable"] | str
    detail: str
    at: dt.datetime

class PersonaCalendarLeftOut(Model):
    unreadable: int
    """Entries with a missing or malformed time or rule."""
    too_complex: int
    """Series that repeat more often than hourly, or take too long to work out."""
    unknown_zone: int
    """Entries in a zone that neither the feed nor Kith knows."""
    over_limit: int
    """Events past the limit for a day, or for the calendar."""

class CalendarEventAllDay(Model):
    first: str
    last: str

class CalendarEvent(Model):
    title: str | None
    """Null if the event is private, or has no title."""
    starts_at: dt.datetime
    ends_at: dt.datetime
    all_day: CalendarEventAllDay | None
    """The dates of an all-day event."""
    busy: bool
    """False if the calendar shows this time as free."""
    recurring: bool

class PersonaCalendar(Model):
    host: str
    """All that is shown of the address."""
    status: Literal["pending", "ok", "failing", "resting"] | str
    """A user's calendar rests after 30 silent days."""
    fetched_at: dt.datetime | None
    """The last good fetch."""
    next_fetch_at: dt.datetime | None
    last_error: PersonaCalendarLastError | None
    """Null again after a good fetch."""
    left_out: PersonaCalendarLeftOut
    events: list[CalendarEvent]
    """From 7 days ago to 35 days ahead, earliest first."""
    activity: Literal["sleep", "work", "study", "job_search", "travel", "commute", "rest", "meal", "exercise", "errand", "social", "free"] | str
    mode: Literal["online", "do_not_disturb", "offline"] | str

UserCalendarLastError: TypeAlias = PersonaCalendarLastError

UserCalendarLeftOut: TypeAlias = PersonaCalendarLeftOut

class UserCalendar(Model):
    host: str
    """All that is shown of the address."""
    status: Literal["pending", "ok", "failing", "resting"] | str
    """A user's calendar rests after 30 silent days."""
    fetched_at: dt.datetime | None
    """The last good fetch."""
    next_fetch_at: dt.datetime | None
    last_error: UserCalendarLastError | None
    """Null again after a good fetch."""
    left_out: UserCalendarLeftOut
    events: list[CalendarEvent]
    """From 7 days ago to 35 days ahead, earliest first."""
    persona_ids: list[str] | None

class Receipt(Model):
    id: str
    conversation_id: str
    turn_id: str
    expected_at: dt.datetime | None
    """When the persona is expected to answer; null when unknown."""
    availability: Availability

class MessageAttachmentsItem(Model):
    type: str
    description: str | None = None
    """What the model is told about it. Kith writes one for a file that has none. A token may not give a file one."""
    url: str | None = None
    """Kept for you. Kith never fetches it."""
    file_id: str | None = None
    """From `POST /v1/files`."""
    media_type: str | None = None
    """Found from the bytes."""
    size: int | None = None
    name: str | None = None
    perception: Literal["pending", "done", "failed", "off"] | str | None = None
    """How far Kith is with describing a user's file. `off` means that no model is set for its kind."""
    failure: str | None = None
    """Why it could not be opened."""

class Reaction(Model):
    emoji: str
    author: Literal["user", "persona"] | str
    user_id: str | None = None
    persona_id: str | None = None

class Message(Model):
    id: str
    client_id: str | None
    author: Literal["user", "persona", "operator", "system"] | str
    kind: Literal["disclosure", "crisis"] | str | None
    """Set on `system` messages."""
    user_id: str
    text: str
    attachments: list[MessageAttachmentsItem]
    reply_to: str | None
    """The id of the message that it replies to."""
    reactions: list[Reaction]
    """The personas', a token's own, and the newest 20 by users. Oldest first."""
    reaction_counts: dict[str, int]
    """How many chose each emoji, for the 20 most chosen."""
    at: dt.datetime
    edited_at: dt.datetime | None
    """When its text was last changed."""
    read_at: dt.datetime | None
    status: Literal["received", "read", "settled", "sent", "undelivered"] | str
    turn_id: str | None
    metadata: dict[str, Any]

class Conversation(Model):
    id: str
    kind: Literal["direct"] | str
    persona_id: str
    user_id: str
    user_name: str | None
    paused: bool
    """While true, messages are accepted and held."""
    openers: bool | None
    """Null follows the persona's setting."""
    pace: Literal["instant", "brisk", "human"] | str | None
    """Null follows the persona's setting."""
    context: str | None
    """Your own text for the model, in every prompt of this conversation."""
    variant: str | None
    """One of the persona's `variants`. Null has one drawn by their weights."""
    state: dict[str, Any] | None
    """Fits the persona's `state`. A change keeps the properties that it leaves out, and null sets the defaults."""
    metadata: dict[str, Any]
    handed_off: bool
    """The persona paused it for a human. Setting `paused` ends this."""
    created_at: dt.datetime
    last_activity_at: dt.datetime
    last_message: Message | None
    unread_count: int
    """The messages that the user has not read, counted up to 1000."""
    availability: Availability

class TurnSummaryWaiting(Model):
    reason: Literal["paused", "model_unavailable", "budget", "offline", "do_not_disturb", "action", "model", "pace", "floor", "perception"] | str
    """`model` is a model call under way. `pace` is the usual time to read and type. `floor` is another persona's reply in a room, or the room's `repliesPerMinute`. `perception` is a file that is being opened."""
    since: dt.datetime

class TurnSummary(Model):
    id: str
    conversation_id: str
    room_id: str | None = None
    """Only in a room, where `conversationId` names no conversation."""
    persona_id: str
    user_id: str
    """In a room, the user whom it serves. It is empty if there is none."""
    state: Literal["waiting", "recalling", "drafting", "sending", "completed", "failed"] | str
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `instruction` it follows."""
    outcome: Literal["replied", "silent", "interrupted"] | str | None
    code: str | None
    """Why it failed."""
    detail: str | None
    retryable: bool
    """It failed, and its messages have joined no other turn."""
    waiting: TurnSummaryWaiting | None
    """What an open turn waits for."""
    expected_at: dt.datetime | None
    created_at: dt.datetime
    ended_at: dt.datetime | None

TurnWaiting: TypeAlias = TurnSummaryWaiting

class TurnTraceItem(Model):
    name: str
    at: dt.datetime
    data: dict[str, Any]

class Turn(Model):
    id: str
    conversation_id: str
    room_id: str | None = None
    """Only in a room, where `conversationId` names no conversation."""
    persona_id: str
    user_id: str
    """In a room, the user whom it serves. It is empty if there is none."""
    state: Literal["waiting", "recalling", "drafting", "sending", "completed", "failed"] | str
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `instruction` it follows."""
    outcome: Literal["replied", "silent", "interrupted"] | str | None
    code: str | None
    """Why it failed."""
    detail: str | None
    retryable: bool
    """It failed, and its messages have joined no other turn."""
    waiting: TurnWaiting | None
    """What an open turn waits for."""
    expected_at: dt.datetime | None
    created_at: dt.datetime
    ended_at: dt.datetime | None
    message_ids: list[str]
    trace: list[TurnTraceItem]

class File(Model):
    id: str
    media_type: str
    """Found from the bytes."""
    size: int
    name: str | None

class Alias(Model):
    alias: str
    topic: str

class Memory(Model):
    id: str
    kind: Literal["fact", "message"] | str
    text: str
    at: dt.datetime
    score: float | None
    """Compares only within one search. Null without a query."""
    client_id: str | None
    scope: Literal["persona", "conversation"] | str
    """Whose memory it is."""
    user_id: str | None = None
    """In a room: the user whom a fact is about, or who wrote a message."""
    persona_id: str | None = None
    """In a room: the same for a persona."""
    author: Literal["user", "persona", "operator", "system"] | str | None = None
    """Of a message."""
    about: Literal["persona", "user"] | str | None = None
    """This and the following are of a fact."""
    pinned: bool | None = None
    until: dt.datetime | None = None
    superseded_by: str | None = None
    """Set on a fact that is past."""
    message_ids: list[str] | None = None
    """The messages that it came from."""
    topics: list[str] | None = None
    aliases: list[Alias] | None = None
    """Other names of its topics."""
    keys: list[str] | None = None
    """This and the following are of a fact that has keys or is disabled."""
    secondary_keys: list[str] | None = None
    secondary_logic: Literal["any", "all", "not_any", "not_all"] | str | None = None
    """How many of the secondary keys must be there. It is `any` if left out."""
    case_sensitive: bool | None = None
    disabled: bool | None = None
    """It enters no prompt."""

class Forgetting(Model):
    facts: list[Memory]
    """The facts that would be deleted."""
    messages: list[Memory]
    """The messages that would be hidden from the persona."""

class RoomPersonasItem(Model):
    id: str
    display_name: str

class Room(Model):
    id: str
    name: str | None
    persona_ids: list[str]
    """The first one's models and budget do the room's sleep and screening."""
    respond: Literal["natural", "mentioned", "all", "manual"] | str
    """Who answers a line: those it seems meant for, only those it names, every persona, or none until you ask."""
    relay_depth: int
    """How many times in a row personas may answer each other before they wait for a person."""
    replies_per_minute: int
    """Further replies wait."""
    pace: Literal["instant", "brisk", "human"] | str | None
    """Null follows each persona's setting."""
    context: str | None
    """Your own text for the model, in every prompt of this room."""
    collections: list[str]
    """Every persona in the room draws on these, beside its own."""
    paused: bool
    """While true, messages are accepted and held."""
    state: dict[str, Any] | None
    """Fits the personas' `state`. A change keeps the properties that it leaves out, and null sets the defaults."""
    metadata: dict[str, Any]
    personas: list[RoomPersonasItem]
    """In the order of `personaIds`."""
    handed_off: bool
    """A persona paused it for a human. Setting `paused` ends this."""
    created_at: dt.datetime
    last_activity_at: dt.datetime
    unread_count: int | None = None
    """Given to a token, and in a list of one `userId`."""

class RoomTurnDeferred(Model):
    reason: Literal["paused", "model_unavailable", "budget", "offline", "do_not_disturb", "action"] | str
    until: dt.datetime | None

class RoomTurnFailure(Model):
    code: str
    detail: str

class RoomTurn(Model):
    id: str
    state: Literal["waiting", "recalling", "drafting", "sending", "completed", "failed"] | str
    since: dt.datetime
    """When it began to wait for what it waits for now, or when it failed."""
    typing: bool
    deferred: RoomTurnDeferred | None
    """Set while the reply is put off."""
    failure: RoomTurnFailure | None
    persona_id: str

class RoomReceipt(Model):
    id: str
    room_id: str
    addressed_to: list[str]
    """The personas that Kith judges it to be meant for, maybe none."""

RoomMessageAttachmentsItem: TypeAlias = MessageAttachmentsItem

class RoomMessage(Model):
    id: str
    client_id: str | None
    author: Literal["user", "persona", "operator", "system"] | str
    kind: Literal["disclosure", "crisis"] | str | None
    """Set on `system` messages."""
    text: str
    attachments: list[RoomMessageAttachmentsItem]
    reply_to: str | None
    """The id of the message that it replies to."""
    reactions: list[Reaction]
    """The personas', a token's own, and the newest 20 by users. Oldest first."""
    reaction_counts: dict[str, int]
    """How many chose each emoji, for the 20 most chosen."""
    at: dt.datetime
    edited_at: dt.datetime | None
    """When its text was last changed."""
    turn_id: str | None
    metadata: dict[str, Any]
    room_id: str
    seq: int
    """Rises within a room, and may skip."""
    user_id: str | None = None
    """Who wrote a user's message, or whom a `system` message is for."""
    persona_id: str | None = None
    name: str | None
    """The name that the speaker went by."""
    addressed_to: list[str]
    """The personas that Kith judges it to be meant for, maybe none."""
    status: Literal["sent", "undelivered"] | str

class RoomUser(Model):
    user_id: str
    name: str | None
    last_message_at: dt.datetime | None

class Collection(Model):
    id: str
    name: str | None
    locale: str
    documents: int
    passages: int
    """Of the versions that are in use."""
    persona_ids: list[str]
    """Up to 100 personas that draw on it."""
    room_ids: list[str]
    """Up to 100 rooms that draw on it."""
    created_at: dt.datetime

class Passage(Model):
    document: str
    text: str
    score: float
    """Compares only within one search."""
    heading: str | None
    """The headings above it, outermost first, joined by \" > \"."""
    page: int | None

DocumentFailure: TypeAlias = RoomTurnFailure

class DocumentInUse(Model):
    size: int
    sha256: str
    """Of the file's bytes, in hex."""
    uploaded_at: dt.datetime
    format: Literal["markdown", "text", "html", "pdf", "docx", "world_info"] | str
    passages: int
    warnings: list[str]

class Document(Model):
    name: str
    collection_id: str
    status: Literal["processing", "ready", "failed"] | str
    """Of the newest upload, as the next five fields are."""
    progress: float
    failure: DocumentFailure | None
    size: int
    sha256: str
    """Of the file's bytes, in hex."""
    uploaded_at: dt.datetime
    in_use: DocumentInUse | None
    """The version that searches find. It stays until a newer upload is ready."""

class StoryCondition(Model):
    state: str | None = None
    """A path in the chat's state, such as `bag.gold`."""
    status: str | None = None
    """An earlier action beat's id. Its value is how the call ended."""
    result: str | None = None
    """An earlier action beat's id, and then any path in its JSON result, such as `roll.total`."""
    is_: str | float | bool | None = None
    is_not: str | float | bool | None = None
    one_of: list[str | float | bool | None] | None = None
    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None
    has: str | float | bool | None = None
    """The value is a list with this item, or a text that contains this one."""
    exists: bool | None = None
    """The value is there, and is not null."""
    all: "list[StoryCondition] | None" = None
    any: "list[StoryCondition] | None" = None
    not_: "StoryCondition | None" = None

class SavedBeat(Model):
    after: str | list[str] | None = None
    """It begins once all of these are done, and is skipped if one is skipped."""
    after_any: str | list[str] | None = None
    """It begins once one of these is done, and is skipped if all are skipped."""
    otherwise: str | list[str] | None = None
    """It begins if these were passed over by their own `when` or `timeout`."""
    wait: str | float | None = None
    """How long it then waits."""
    until: StoryCondition | None = None
    timeout: str | float | None = None
    """The beat is skipped if `until` has not held within this time."""
    when: StoryCondition | None = None
    persona_id: str | None = None
    """Who speaks or acts. It is the chat's persona, or a room's first, unless given."""
    text: str | None = None
    """The persona says exactly this."""
    instruction: str | None = None
    """The persona speaks on this, in its own words."""
    action: str | None = None
    """Calls this action of the persona's."""
    arguments: dict[str, Any] | None = None
    set: dict[str, Any] | None = None
    end: bool | None = None
    """The run completes once this beat is done, and its other beats are cancelled."""
    id: str

class Story(Model):
    id: str
    title: str | None
    version: int
    """Rises each time that the story is saved with a change."""
    beat_count: int
    updated_at: dt.datetime
    persona_ids: list[str] | None
    beats: list[SavedBeat]

class Beat(Model):
    after: str | list[str] | None = None
    """It begins once all of these are done, and is skipped if one is skipped."""
    after_any: str | list[str] | None = None
    """It begins once one of these is done, and is skipped if all are skipped."""
    otherwise: str | list[str] | None = None
    """It begins if these were passed over by their own `when` or `timeout`."""
    wait: str | float | None = None
    """How long it then waits."""
    until: StoryCondition | None = None
    timeout: str | float | None = None
    """The beat is skipped if `until` has not held within this time."""
    when: StoryCondition | None = None
    persona_id: str | None = None
    """Who speaks or acts. It is the chat's persona, or a room's first, unless given."""
    text: str | None = None
    """The persona says exactly this."""
    instruction: str | None = None
    """The persona speaks on this, in its own words."""
    action: str | None = None
    """Calls this action of the persona's."""
    arguments: dict[str, Any] | None = None
    """The action's."""
    set: dict[str, Any] | None = None
    """Sets these properties of the chat's state."""
    end: bool | None = None
    """The run completes once this beat is done, and its other beats are cancelled."""
    id: str

class StorySummary(Model):
    id: str
    title: str | None
    version: int
    """Rises each time that the story is saved with a change."""
    beat_count: int
    updated_at: dt.datetime

class StoryRunFailure(Model):
    code: str
    detail: str
    beat_id: str | None

class StoryRunConsent(Model):
    by: Literal["user", "guardian"] | str
    note: str | None

class RunBeatWaitingFor(Model):
    reason: Literal["beats", "time", "condition", "chat", "paused", "crisis", "turn", "approval", "call"] | str
    """`chat` is another turn that goes first. `turn` and `call` are its own."""
    beats: list[str]
    """The earlier beats that have yet to end."""
    condition: StoryCondition | None = None
    until: dt.datetime | None
    """When the wait ends at the latest, if that is known."""

class RunBeat(Model):
    id: str
    kind: Literal["text", "instruction", "action", "set", "none"] | str
    status: Literal["pending", "waiting", "running", "done", "skipped", "failed", "cancelled"] | str
    waiting_for: RunBeatWaitingFor | None
    skipped: Literal["when", "timeout", "unreached"] | str | None
    """`unreached` means that the beats before it went another way."""
    turn_id: str | None
    call_id: str | None
    call_status: Literal["succeeded", "failed", "invalid", "refused", "denied", "expired"] | str | None
    result: str | None
    """What its action answered."""
    reached_at: dt.datetime | None
    """When the beats before it let it begin."""
    started_at: dt.datetime | None
    ended_at: dt.datetime | None

class StoryRun(Model):
    id: str
    story_id: str
    version: int
    """The version that it began with, and keeps."""
    conversation_id: str | None
    room_id: str | None
    status: Literal["running", "completed", "failed", "cancelled"] | str
    failure: StoryRunFailure | None
    consent: StoryRunConsent | None
    created_at: dt.datetime
    ended_at: dt.datetime | None
    beats: list[RunBeat]

StoryRunSummaryFailure: TypeAlias = StoryRunFailure

StoryRunSummaryConsent: TypeAlias = StoryRunConsent

class StoryRunSummary(Model):
    id: str
    story_id: str
    version: int
    """The version that it began with, and keeps."""
    conversation_id: str | None
    room_id: str | None
    status: Literal["running", "completed", "failed", "cancelled"] | str
    failure: StoryRunSummaryFailure | None
    consent: StoryRunSummaryConsent | None
    created_at: dt.datetime
    ended_at: dt.datetime | None

class ActionTool(Model):
    server: str
    name: str

class Action(Model):
    name: str
    description: str
    """Tells the model what it does, and when to use it."""
    parameters: dict[str, Any]
    url: str | None
    """Null for a built-in action or a tool."""
    approval: Literal["none", "user", "operator"] | str
    """Whose yes a call waits for."""
    expiry_seconds: int
    """How long a call waits for its decision."""
    timeout_seconds: int
    """For each try."""
    tool: ActionTool | None = None
    """The tool of an MCP server that it calls, in place of a URL."""
    safe_to_repeat: bool | None = None
    """Only for a tool: a call that may have arrived is tried again. The default is the tool's own hint."""

class ActionCall(Model):
    id: str
    """Also its idempotency key."""
    persona_id: str
    user_id: str
    """In a room, the user whom it was made for. It is empty if there is none."""
    conversation_id: str
    room_id: str | None = None
    """Only in a room, where `conversationId` names no conversation."""
    turn_id: str
    name: str
    arguments: dict[str, Any]
    approval: Literal["none", "user", "operator"] | str
    """Whose yes a call waits for."""
    status: Literal["waiting", "running", "succeeded", "failed", "invalid", "refused", "denied", "expired"] | str
    result: str | None
    """What the action answered, as the model sees it."""
    error: str | None
    attempts: int
    decided_by: str | None
    """A key's id, or `user` for a yes or no in the chat or with a token."""
    decided_at: dt.datetime | None
    expires_at: dt.datetime | None
    created_at: dt.datetime
    ended_at: dt.datetime | None

class ToolServer(Model):
    id: str
    url: str
    """The values of its query are shown as `***`."""
    header_names: list[str]
    actions: int
    """How many actions use it."""
    created_at: dt.datetime

class Tool(Model):
    name: str
    description: str
    parameters: dict[str, Any]
    read_only: bool
    """The server says that it changes nothing."""
    safe_to_repeat: bool
    """The server says that it is read-only or idempotent."""

class DigestRequest(Model):
    instruction: str | None = None
    """Whom the digest is for, and what it should dwell on."""
    emails: list[str] | None = None
    """Each gets a mail of its own. This needs an SMTP server, and a persona's trigger takes none."""

class TriggerConsent(Model):
    by: Literal["user", "guardian"] | str
    note: str | None
    at: dt.datetime

class TriggerLast(Model):
    at: dt.datetime
    """When it was due."""
    outcome: Literal["fired", "waiting", "skipped"] | str
    reason: Literal["late", "busy", "paused", "opted_out", "minor", "crisis", "no_speaker", "zone_changed", "user_wrote", "changed", "failed"] | str | None
    """Why it waits or was skipped."""
    detail: str | None
    turn_id: str | None
    """The turn of an `instruction`, which tells what became of it."""
    message_id: str | None
    """The message of a `text`."""
    run_id: str | None = None
    """The run of a `story`."""
    digest_id: str | None = None

class Trigger(Model):
    id: str
    client_id: str | None
    call_id: str | None
    """The `set_reminder` call that made it, if a user asked for it in the chat."""
    conversation_id: str | None
    room_id: str | None
    persona_id: str | None
    """The target, or the conversation's persona. Null in a room."""
    cron: str | None
    at: dt.datetime | None
    after_silence_seconds: int | None
    timezone: str
    text: str | None
    instruction: str | None
    story: str | None
    digest: DigestRequest | None
    speaker: str | None
    if_busy: Literal["wait", "drop"] | str
    max_late_seconds: int
    paused: bool
    consent: TriggerConsent | None
    next_at: dt.datetime | None
    """Null if it is paused, has ended, or waits for the user to write again."""
    last: TriggerLast | None
    """What happened at the last occurrence."""
    created_at: dt.datetime

class ChatOccurrence(Model):
    at: dt.datetime
    """When it was due."""
    outcome: Literal["fired", "waiting", "skipped"] | str
    reason: Literal["late", "busy", "paused", "opted_out", "minor", "crisis", "no_speaker", "zone_changed", "user_wrote", "changed", "failed"] | str | None
    """Why it waits or was skipped."""
    detail: str | None
    turn_id: str | None
    """The turn of an `instruction`, which tells what became of it."""
    message_id: str | None
    """The message of a `text`."""
    run_id: str | None = None
    """The run of a `story`."""
    digest_id: str | None = None
    conversation_id: str

class Feedback(Model):
    id: str
    message_id: str
    turn_id: str | None
    conversation_id: str
    persona_id: str
    user_id: str
    variant: str | None
    """The variant that wrote the message."""
    text: str | None
    """The message's text. Null once the persona has forgotten it."""
    rating: Literal["up", "down"] | str
    note: str | None
    better: str | None
    at: dt.datetime

class Proposal(Model):
    id: str
    persona_id: str
    rule: str
    """As it was proposed, or as it was accepted."""
    status: Literal["proposed", "accepted", "rejected"] | str
    notes: int
    """How many notes it came from."""
    created_at: dt.datetime
    decided_at: dt.datetime | None

DigestFailure: TypeAlias = RoomTurnFailure

class DigestMail(Model):
    to: str
    status: Literal["pending", "sent", "failed", "unsubscribed", "cancelled"] | str
    attempts: int
    detail: str | None
    """Why the last attempt failed, or why the mail was cancelled."""
    sent_at: dt.datetime | None
    """When the SMTP server accepted it."""

class Digest(Model):
    id: str
    trigger_id: str
    from_: dt.datetime
    """Where the trigger's last digest of this chat ended, or the first message that it reads."""
    until: dt.datetime
    status: Literal["pending", "ready", "skipped", "failed", "withdrawn"] | str
    """`skipped`: no user wrote. `withdrawn`: a message of its period was since forgotten, changed or erased."""
    text: str | None
    """Plain text that an AI wrote. Null unless the digest is `ready`."""
    messages: int
    """How many messages it sums up."""
    left_out: int
    """How many more the model refused to read."""
    failure: DigestFailure | None
    mails: list[DigestMail]

class Webhook(Model):
    id: str
    url: str
    events: list[Literal["message.received", "turn.deferred", "message.read", "typing.started", "message.sent", "message.perceived", "message.reacted", "message.edited", "message.deleted", "turn.completed", "turn.failed", "availability.changed", "state.changed", "story.beat", "story.completed", "story.failed", "rule.proposed", "persona.ready", "persona.failed", "memory.consolidated", "memory.failed", "digest.ready", "digest.failed", "schedule.planned", "schedule.failed", "calendar.failed", "image.ready", "image.failed", "document.ready", "document.failed", "safety.flagged", "action.requested", "action.completed", "budget.warning", "budget.exceeded", "user_budget.warning", "user_budget.exceeded", "webhook.test", "room.message.received", "room.turn.deferred", "room.message.read", "room.typing.started", "room.message.sent", "room.message.perceived", "room.message.reacted", "room.message.edited", "room.message.deleted", "room.turn.completed", "room.turn.failed", "room.availability.changed", "room.state.changed", "room.story.beat", "room.story.completed", "room.story.failed", "room.memory.consolidated", "room.memory.failed", "room.digest.ready", "room.digest.failed", "room.safety.flagged", "room.action.requested", "room.action.completed", "room.user_budget.warning", "room.user_budget.exceeded"] | str] | None
    """Null means every type."""
    persona_ids: list[str] | None
    """Null means every persona. A room's event passes if its own persona is listed, or all the room's are."""
    batched: bool
    """Each request is an EventBatch. A message.received or message.read waits up to 5 s for the next event."""
    disabled: bool
    disabled_reason: Literal["operator", "gone", "failing"] | str | None
    failing_since: dt.datetime | None
    created_at: dt.datetime

class DeliveryAttemptsItem(Model):
    at: dt.datetime
    duration_ms: int
    status: int | None
    """The receiver's HTTP status, if it gave one."""
    error: str | None
    response: str | None
    """The start of the body of a refusal."""
    batch_id: str | None = None
    """The batch that the event was sent in, which is also its `webhook-id`."""

class Delivery(Model):
    event_id: str
    event_type: str
    conversation_id: str | None
    status: Literal["pending", "delivered", "dead", "dropped"] | str
    created_at: dt.datetime
    attempt_count: int
    attempts: list[DeliveryAttemptsItem]
    """The latest 20, oldest first."""

class NamedCursor(Model):
    name: str
    cursor: str

class Lease(Model):
    name: str
    holder: str
    """Who holds it, or held it last if `expiresAt` has passed."""
    expires_at: dt.datetime
    waiting: int
    """How many others asked for it within their own `ttlSeconds`, counted up to 100."""
    lowest_waiting_load: int | None
    """The lowest `load` among them, by which holders can even out."""

class User(Model):
    id: str
    name: str | None
    timezone: str | None
    """Keeps openers out of the user's night."""
    locale: str | None
    """The language of disclosure and crisis messages."""
    country: str | None
    """Chooses the helpline in a crisis message. Without it, the zone or the locale does."""
    minor: bool
    """A minor gets no openers, and the model is told."""
    tier: str | None
    """A name under `tiers` in the config. Null is the tier `default`, if there is one."""

class FlagData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    category: Literal["self_harm", "draft_held", "unscreened", "loop", "policy"] | str
    source: Literal["phrase", "reply", "safety_model", "limit"] | str
    message_id: str | None
    detail: str | None

class Flag(Model):
    id: str
    type: Literal["safety.flagged"]
    timestamp: dt.datetime
    data: FlagData
    excerpt: str | None
    """A part of the flagged message. Null if there is none, or it is gone."""
    handled: bool
    handled_at: dt.datetime | None
    handled_by: str | None
    """A key's id."""

class RoomFlagData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    category: Literal["self_harm", "draft_held", "unscreened", "loop", "policy"] | str
    source: Literal["phrase", "reply", "safety_model", "limit"] | str
    message_id: str | None
    detail: str | None
    room_id: str

class RoomFlag(Model):
    id: str
    type: Literal["room.safety.flagged"]
    timestamp: dt.datetime
    data: RoomFlagData
    excerpt: str | None
    """A part of the flagged message. Null if there is none, or it is gone."""
    handled: bool
    handled_at: dt.datetime | None
    handled_by: str | None
    """A key's id."""

class Usage(Model):
    day: str | None = None
    persona_id: str | None = None
    """Empty for a collection's own calls."""
    user_id: str | None = None
    """Null for a persona's own work, and for erased users."""
    purpose: str | None = None
    model: str | None = None
    variant: str | None = None
    """Null for a call that was made under no variant."""
    calls: int
    input_tokens: int
    cached_tokens: int
    """A part of `inputTokens`."""
    output_tokens: int
    images: int
    cost: float
    """Models without a configured price count as 0."""

class Key(Model):
    id: str
    name: str
    role: Literal["admin", "chat", "read"] | str
    persona_ids: list[str] | None
    """If set, the key sees only these personas' data."""
    requests_per_minute: int | None
    """Across all gateways."""
    hint: str
    """Its last four characters."""
    created_at: dt.datetime
    revoked_at: dt.datetime | None

class AuditEntry(Model):
    at: dt.datetime
    key_id: str
    """`root` for KITH_API_KEY. In an action call it may be `persona`, `user` or `kith`."""
    action: str
    """The operation's id, `editMessage`, or a step of an action call, such as `action.requested`."""
    subject: str | None
    name: str | None
    """Of the action or the cursor that the entry is about."""
    user_id: str | None
    fields: list[str]
    """The names of the fields that were sent. Their values are not kept."""

class FleetWaitingItem(Model):
    reason: Literal["paused", "model_unavailable", "budget", "offline", "do_not_disturb", "action", "model", "pace", "floor", "perception"] | str
    """`model` is a model call under way. `pace` is the usual time to read and type. `floor` is another persona's reply in a room, or the room's `repliesPerMinute`. `perception` is a file that is being opened."""
    since: dt.datetime
    turns: int

class FleetBacklogItem(Model):
    service: str
    kind: str
    lane: str
    steps: int
    oldest_seconds: float

class Fleet(Model):
    version: str
    paused: bool
    models: dict[str, list[str]]
    """Each purpose's chain, as this gateway is configured."""
    personas: int
    open_turns: int
    failed_turns: int
    """Those that can still be retried."""
    waiting: list[FleetWaitingItem]
    """Open turns by what they wait for, with the start of the longest wait."""
    unhandled_flags: int
    awaited_approvals: int
    """Action calls that wait for an operator."""
    hand_offs: int
    """Conversations that a persona has handed to a human."""
    failing_webhooks: int
    """Endpoints that are failing, or that Kith has disabled."""
    backlog: list[FleetBacklogItem]
    """Steps that are due."""

class MessageReceivedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    client_id: str | None
    text: str
    reply_to: str | None = None

class MessageReceivedEvent(Model):
    id: str
    type: Literal["message.received"]
    timestamp: dt.datetime
    data: MessageReceivedEventData

class TurnDeferredEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    reason: str
    until: dt.datetime | None

class TurnDeferredEvent(Model):
    id: str
    type: Literal["turn.deferred"]
    timestamp: dt.datetime
    data: TurnDeferredEventData

class MessageReadEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_ids: list[str]
    client_ids: list[str]
    """Of those messages that have one."""

class MessageReadEvent(Model):
    id: str
    type: Literal["message.read"]
    timestamp: dt.datetime
    data: MessageReadEventData

class TypingStartedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    duration_ms: int
    recording: bool | None = None
    """The bubble is a voice note."""

class TypingStartedEvent(Model):
    id: str
    type: Literal["typing.started"]
    timestamp: dt.datetime
    data: TypingStartedEventData

MessageSentEventDataAttachmentsItem: TypeAlias = MessageAttachmentsItem

class MessageSentEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    author: Literal["user", "persona", "operator", "system"] | str
    text: str
    ai_generated: bool
    kind: Literal["disclosure", "crisis"] | str | None = None
    attachments: list[MessageSentEventDataAttachmentsItem] | None = None
    """`text` stands for them where they cannot be shown."""
    reply_to: str | None = None

class MessageSentEvent(Model):
    id: str
    type: Literal["message.sent"]
    timestamp: dt.datetime
    data: MessageSentEventData

MessagePerceivedEventDataAttachmentsItem: TypeAlias = MessageAttachmentsItem

class MessagePerceivedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    attachments: list[MessagePerceivedEventDataAttachmentsItem]

class MessagePerceivedEvent(Model):
    id: str
    type: Literal["message.perceived"]
    timestamp: dt.datetime
    data: MessagePerceivedEventData

class MessageReactedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    author: Literal["user", "persona"] | str
    """Who reacted."""
    emoji: str | None
    """Null if the reaction was taken back."""

class MessageReactedEvent(Model):
    id: str
    type: Literal["message.reacted"]
    timestamp: dt.datetime
    data: MessageReactedEventData

class MessageEditedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    author: Literal["user", "persona", "operator", "system"] | str
    text: str

class MessageEditedEvent(Model):
    id: str
    type: Literal["message.edited"]
    timestamp: dt.datetime
    data: MessageEditedEventData

class MessageDeletedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    author: Literal["user", "persona", "operator", "system"] | str

class MessageDeletedEvent(Model):
    id: str
    type: Literal["message.deleted"]
    timestamp: dt.datetime
    data: MessageDeletedEventData

class TurnCompletedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    outcome: Literal["replied", "silent", "interrupted"] | str
    message_ids: list[str]
    client_ids: list[str]
    """Of those messages that have one."""

class TurnCompletedEvent(Model):
    id: str
    type: Literal["turn.completed"]
    timestamp: dt.datetime
    data: TurnCompletedEventData

class TurnFailedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    code: str
    detail: str

class TurnFailedEvent(Model):
    id: str
    type: Literal["turn.failed"]
    timestamp: dt.datetime
    data: TurnFailedEventData

class AvailabilityChangedEventData(Model):
    persona_id: str
    user_id: str | None = None
    conversation_id: str | None = None
    turn_id: str | None = None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str | None = None
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int | None = None
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any] | None = None
    """The newest inbound message's."""
    current: Availability
    next: Availability | None

class AvailabilityChangedEvent(Model):
    id: str
    type: Literal["availability.changed"]
    timestamp: dt.datetime
    data: AvailabilityChangedEventData

class StateChangedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    state: dict[str, Any]
    previous: dict[str, Any]
    by: Literal["persona", "operator"] | str

class StateChangedEvent(Model):
    id: str
    type: Literal["state.changed"]
    timestamp: dt.datetime
    data: StateChangedEventData

class StoryBeatEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    run_id: str
    story_id: str
    version: int
    beat_id: str
    kind: Literal["text", "instruction", "action", "set", "none"] | str
    call_id: str | None
    call_status: Literal["succeeded", "failed", "invalid", "refused", "denied", "expired"] | str | None

class StoryBeatEvent(Model):
    id: str
    type: Literal["story.beat"]
    timestamp: dt.datetime
    data: StoryBeatEventData

class StoryCompletedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    run_id: str
    story_id: str
    version: int

class StoryCompletedEvent(Model):
    id: str
    type: Literal["story.completed"]
    timestamp: dt.datetime
    data: StoryCompletedEventData

class StoryFailedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    run_id: str
    story_id: str
    version: int
    code: str
    detail: str
    beat_id: str | None

class StoryFailedEvent(Model):
    id: str
    type: Literal["story.failed"]
    timestamp: dt.datetime
    data: StoryFailedEventData

class RuleProposedEventData(Model):
    persona_id: str
    proposal_id: str
    rule: str

class RuleProposedEvent(Model):
    id: str
    type: Literal["rule.proposed"]
    timestamp: dt.datetime
    data: RuleProposedEventData

class PersonaReadyEventData(Model):
    persona_id: str

class PersonaReadyEvent(Model):
    id: str
    type: Literal["persona.ready"]
    timestamp: dt.datetime
    data: PersonaReadyEventData

class PersonaFailedEventData(Model):
    persona_id: str
    code: str
    detail: str

class PersonaFailedEvent(Model):
    id: str
    type: Literal["persona.failed"]
    timestamp: dt.datetime
    data: PersonaFailedEventData

class MemoryConsolidatedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""

class MemoryConsolidatedEvent(Model):
    id: str
    type: Literal["memory.consolidated"]
    timestamp: dt.datetime
    data: MemoryConsolidatedEventData

class MemoryFailedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    code: str
    detail: str
    skipped: bool | None = None
    """True if sleep goes on without these messages, and will not try them again."""

class MemoryFailedEvent(Model):
    id: str
    type: Literal["memory.failed"]
    timestamp: dt.datetime
    data: MemoryFailedEventData

class DigestReadyEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    digest_id: str
    from_: dt.datetime
    """Where the trigger's last digest of this chat ended, or the first message that it reads."""
    until: dt.datetime
    text: str
    messages: int
    """How many messages it sums up."""
    left_out: int
    """How many more the model refused to read."""

class DigestReadyEvent(Model):
    id: str
    type: Literal["digest.ready"]
    timestamp: dt.datetime
    data: DigestReadyEventData

class DigestFailedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    digest_id: str
    from_: dt.datetime
    """Where the trigger's last digest of this chat ended, or the first message that it reads."""
    until: dt.datetime
    code: str
    detail: str

class DigestFailedEvent(Model):
    id: str
    type: Literal["digest.failed"]
    timestamp: dt.datetime
    data: DigestFailedEventData

class SchedulePlannedEventData(Model):
    persona_id: str
    scope: Literal["day", "month"] | str
    date: str

class SchedulePlannedEvent(Model):
    id: str
    type: Literal["schedule.planned"]
    timestamp: dt.datetime
    data: SchedulePlannedEventData

class ScheduleFailedEventData(Model):
    persona_id: str
    scope: Literal["day", "month"] | str
    date: str
    code: str
    detail: str

class ScheduleFailedEvent(Model):
    id: str
    type: Literal["schedule.failed"]
    timestamp: dt.datetime
    data: ScheduleFailedEventData

class CalendarFailedEventData(Model):
    code: Literal["unreachable", "http_error", "too_large", "not_a_calendar", "cut_short", "unreadable"] | str
    detail: str
    persona_id: str | None = None
    """Set if it is a persona's calendar."""
    user_id: str | None = None
    """Set if it is a user's calendar."""

class CalendarFailedEvent(Model):
    id: str
    type: Literal["calendar.failed"]
    timestamp: dt.datetime
    data: CalendarFailedEventData

class ImageReadyEventData(Model):
    persona_id: str
    image_url: str

class ImageReadyEvent(Model):
    id: str
    type: Literal["image.ready"]
    timestamp: dt.datetime
    data: ImageReadyEventData

ImageFailedEventData: TypeAlias = PersonaFailedEventData

class ImageFailedEvent(Model):
    id: str
    type: Literal["image.failed"]
    timestamp: dt.datetime
    data: ImageFailedEventData

class DocumentReadyEventData(Model):
    collection_id: str
    document: str
    """The document's name."""
    sha256: str
    """Of the uploaded file's bytes, in hex."""
    passages: int
    warnings: list[str]

class DocumentReadyEvent(Model):
    id: str
    type: Literal["document.ready"]
    timestamp: dt.datetime
    data: DocumentReadyEventData

class DocumentFailedEventData(Model):
    collection_id: str
    document: str
    """The document's name."""
    sha256: str
    """Of the uploaded file's bytes, in hex."""
    code: str
    detail: str

class DocumentFailedEvent(Model):
    id: str
    type: Literal["document.failed"]
    timestamp: dt.datetime
    data: DocumentFailedEventData

SafetyFlaggedEventData: TypeAlias = FlagData

class SafetyFlaggedEvent(Model):
    id: str
    type: Literal["safety.flagged"]
    timestamp: dt.datetime
    data: SafetyFlaggedEventData

class ActionRequestedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    call_id: str
    name: str
    approval: Literal["none", "user", "operator"] | str
    """Whose yes a call waits for."""
    arguments: dict[str, Any]
    expires_at: dt.datetime | None

class ActionRequestedEvent(Model):
    id: str
    type: Literal["action.requested"]
    timestamp: dt.datetime
    data: ActionRequestedEventData

class ActionCompletedEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    call_id: str
    name: str
    approval: Literal["none", "user", "operator"] | str
    """Whose yes a call waits for."""
    status: Literal["succeeded", "failed", "invalid", "refused", "denied", "expired"] | str
    result: str | None
    """What the action answered, as the model sees it."""
    error: str | None

class ActionCompletedEvent(Model):
    id: str
    type: Literal["action.completed"]
    timestamp: dt.datetime
    data: ActionCompletedEventData

BudgetWarningEventDataBudget: TypeAlias = PersonaBudget

class BudgetWarningEventDataSpent(Model):
    cost: float
    """In the currency of the configured prices."""
    tokens: int
    """Input and output together."""

class BudgetWarningEventData(Model):
    scope: Literal["persona", "fleet"] | str
    persona_id: str | None
    day: str
    budget: BudgetWarningEventDataBudget
    spent: BudgetWarningEventDataSpent
    resets_at: dt.datetime

class BudgetWarningEvent(Model):
    id: str
    type: Literal["budget.warning"]
    timestamp: dt.datetime
    data: BudgetWarningEventData

BudgetExceededEventDataBudget: TypeAlias = PersonaBudget

BudgetExceededEventDataSpent: TypeAlias = BudgetWarningEventDataSpent

BudgetExceededEventData: TypeAlias = BudgetWarningEventData

class BudgetExceededEvent(Model):
    id: str
    type: Literal["budget.exceeded"]
    timestamp: dt.datetime
    data: BudgetExceededEventData

UserBudgetWarningEventDataBudget: TypeAlias = PersonaBudget

UserBudgetWarningEventDataSpent: TypeAlias = BudgetWarningEventDataSpent

class UserBudgetWarningEventData(Model):
    persona_id: str
    user_id: str
    conversation_id: str
    variant: str | None = None
    """The conversation's, if it has one."""
    tier: str
    day: str
    budget: UserBudgetWarningEventDataBudget
    spent: UserBudgetWarningEventDataSpent
    resets_at: dt.datetime

class UserBudgetWarningEvent(Model):
    id: str
    type: Literal["user_budget.warning"]
    timestamp: dt.datetime
    data: UserBudgetWarningEventData

UserBudgetExceededEventDataBudget: TypeAlias = PersonaBudget

UserBudgetExceededEventDataSpent: TypeAlias = BudgetWarningEventDataSpent

UserBudgetExceededEventData: TypeAlias = UserBudgetWarningEventData

class UserBudgetExceededEvent(Model):
    id: str
    type: Literal["user_budget.exceeded"]
    timestamp: dt.datetime
    data: UserBudgetExceededEventData

class WebhookTestEventData(Model):
    webhook_id: str

class WebhookTestEvent(Model):
    id: str
    type: Literal["webhook.test"]
    timestamp: dt.datetime
    data: WebhookTestEventData

class RoomMessageReceivedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    client_id: str | None
    text: str
    reply_to: str | None
    name: str | None
    """The name that the speaker goes by."""
    addressed_to: list[str]
    """The personas that Kith judges it to be meant for."""
    room_id: str

class RoomMessageReceivedEvent(Model):
    id: str
    type: Literal["room.message.received"]
    timestamp: dt.datetime
    data: RoomMessageReceivedEventData

class RoomTurnDeferredEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    reason: str
    until: dt.datetime | None
    room_id: str

class RoomTurnDeferredEvent(Model):
    id: str
    type: Literal["room.turn.deferred"]
    timestamp: dt.datetime
    data: RoomTurnDeferredEventData

class RoomMessageReadEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_ids: list[str]
    client_ids: list[str]
    """Of those messages that have one."""
    room_id: str

class RoomMessageReadEvent(Model):
    id: str
    type: Literal["room.message.read"]
    timestamp: dt.datetime
    data: RoomMessageReadEventData

class RoomTypingStartedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    duration_ms: int
    recording: bool | None = None
    """The bubble is a voice note."""
    room_id: str

class RoomTypingStartedEvent(Model):
    id: str
    type: Literal["room.typing.started"]
    timestamp: dt.datetime
    data: RoomTypingStartedEventData

RoomMessageSentEventDataAttachmentsItem: TypeAlias = MessageAttachmentsItem

class RoomMessageSentEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    author: Literal["user", "persona", "operator", "system"] | str
    text: str
    ai_generated: bool
    kind: Literal["disclosure", "crisis"] | str | None = None
    attachments: list[RoomMessageSentEventDataAttachmentsItem] | None = None
    """`text` stands for them where they cannot be shown."""
    reply_to: str | None
    name: str | None
    """The name that the speaker goes by."""
    addressed_to: list[str]
    """The personas that Kith judges it to be meant for."""
    room_id: str

class RoomMessageSentEvent(Model):
    id: str
    type: Literal["room.message.sent"]
    timestamp: dt.datetime
    data: RoomMessageSentEventData

RoomMessagePerceivedEventDataAttachmentsItem: TypeAlias = MessageAttachmentsItem

class RoomMessagePerceivedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    attachments: list[RoomMessagePerceivedEventDataAttachmentsItem]
    room_id: str

class RoomMessagePerceivedEvent(Model):
    id: str
    type: Literal["room.message.perceived"]
    timestamp: dt.datetime
    data: RoomMessagePerceivedEventData

class RoomMessageReactedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    author: Literal["user", "persona"] | str
    """Who reacted."""
    emoji: str | None
    """Null if the reaction was taken back."""
    room_id: str

class RoomMessageReactedEvent(Model):
    id: str
    type: Literal["room.message.reacted"]
    timestamp: dt.datetime
    data: RoomMessageReactedEventData

class RoomMessageEditedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    author: Literal["user", "persona", "operator", "system"] | str
    text: str
    room_id: str

class RoomMessageEditedEvent(Model):
    id: str
    type: Literal["room.message.edited"]
    timestamp: dt.datetime
    data: RoomMessageEditedEventData

class RoomMessageDeletedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    message_id: str
    author: Literal["user", "persona", "operator", "system"] | str
    room_id: str

class RoomMessageDeletedEvent(Model):
    id: str
    type: Literal["room.message.deleted"]
    timestamp: dt.datetime
    data: RoomMessageDeletedEventData

class RoomTurnCompletedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    outcome: Literal["replied", "silent", "interrupted"] | str
    message_ids: list[str]
    client_ids: list[str]
    """Of those messages that have one."""
    room_id: str

class RoomTurnCompletedEvent(Model):
    id: str
    type: Literal["room.turn.completed"]
    timestamp: dt.datetime
    data: RoomTurnCompletedEventData

class RoomTurnFailedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    code: str
    detail: str
    room_id: str

class RoomTurnFailedEvent(Model):
    id: str
    type: Literal["room.turn.failed"]
    timestamp: dt.datetime
    data: RoomTurnFailedEventData

class RoomAvailabilityChangedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    current: Availability
    next: Availability | None
    room_id: str

class RoomAvailabilityChangedEvent(Model):
    id: str
    type: Literal["room.availability.changed"]
    timestamp: dt.datetime
    data: RoomAvailabilityChangedEventData

class RoomStateChangedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    state: dict[str, Any]
    previous: dict[str, Any]
    by: Literal["persona", "operator"] | str
    room_id: str

class RoomStateChangedEvent(Model):
    id: str
    type: Literal["room.state.changed"]
    timestamp: dt.datetime
    data: RoomStateChangedEventData

class RoomStoryBeatEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    run_id: str
    story_id: str
    version: int
    beat_id: str
    kind: Literal["text", "instruction", "action", "set", "none"] | str
    call_id: str | None
    call_status: Literal["succeeded", "failed", "invalid", "refused", "denied", "expired"] | str | None
    room_id: str

class RoomStoryBeatEvent(Model):
    id: str
    type: Literal["room.story.beat"]
    timestamp: dt.datetime
    data: RoomStoryBeatEventData

class RoomStoryCompletedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    run_id: str
    story_id: str
    version: int
    room_id: str

class RoomStoryCompletedEvent(Model):
    id: str
    type: Literal["room.story.completed"]
    timestamp: dt.datetime
    data: RoomStoryCompletedEventData

class RoomStoryFailedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    run_id: str
    story_id: str
    version: int
    code: str
    detail: str
    beat_id: str | None
    room_id: str

class RoomStoryFailedEvent(Model):
    id: str
    type: Literal["room.story.failed"]
    timestamp: dt.datetime
    data: RoomStoryFailedEventData

class RoomMemoryConsolidatedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    room_id: str

class RoomMemoryConsolidatedEvent(Model):
    id: str
    type: Literal["room.memory.consolidated"]
    timestamp: dt.datetime
    data: RoomMemoryConsolidatedEventData

class RoomMemoryFailedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    code: str
    detail: str
    skipped: bool | None = None
    """True if sleep goes on without these messages, and will not try them again."""
    room_id: str

class RoomMemoryFailedEvent(Model):
    id: str
    type: Literal["room.memory.failed"]
    timestamp: dt.datetime
    data: RoomMemoryFailedEventData

class RoomDigestReadyEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    digest_id: str
    from_: dt.datetime
    """Where the trigger's last digest of this chat ended, or the first message that it reads."""
    until: dt.datetime
    text: str
    messages: int
    """How many messages it sums up."""
    left_out: int
    """How many more the model refused to read."""
    room_id: str

class RoomDigestReadyEvent(Model):
    id: str
    type: Literal["room.digest.ready"]
    timestamp: dt.datetime
    data: RoomDigestReadyEventData

class RoomDigestFailedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    digest_id: str
    from_: dt.datetime
    """Where the trigger's last digest of this chat ended, or the first message that it reads."""
    until: dt.datetime
    code: str
    detail: str
    room_id: str

class RoomDigestFailedEvent(Model):
    id: str
    type: Literal["room.digest.failed"]
    timestamp: dt.datetime
    data: RoomDigestFailedEventData

RoomSafetyFlaggedEventData: TypeAlias = RoomFlagData

class RoomSafetyFlaggedEvent(Model):
    id: str
    type: Literal["room.safety.flagged"]
    timestamp: dt.datetime
    data: RoomSafetyFlaggedEventData

class RoomActionRequestedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    call_id: str
    name: str
    approval: Literal["none", "user", "operator"] | str
    """Whose yes a call waits for."""
    arguments: dict[str, Any]
    expires_at: dt.datetime | None
    room_id: str

class RoomActionRequestedEvent(Model):
    id: str
    type: Literal["room.action.requested"]
    timestamp: dt.datetime
    data: RoomActionRequestedEventData

class RoomActionCompletedEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    turn_id: str | None
    trigger: Literal["message", "opener", "reminder", "action", "operator"] | str
    trigger_id: str | None = None
    """The trigger whose `text` or `instruction` caused it."""
    seq: int
    """Rises within a conversation, and may skip."""
    variant: str | None = None
    """The conversation's, if it has one."""
    metadata: dict[str, Any]
    """The newest inbound message's."""
    call_id: str
    name: str
    approval: Literal["none", "user", "operator"] | str
    """Whose yes a call waits for."""
    status: Literal["succeeded", "failed", "invalid", "refused", "denied", "expired"] | str
    result: str | None
    """What the action answered, as the model sees it."""
    error: str | None
    room_id: str

class RoomActionCompletedEvent(Model):
    id: str
    type: Literal["room.action.completed"]
    timestamp: dt.datetime
    data: RoomActionCompletedEventData

RoomUserBudgetWarningEventDataBudget: TypeAlias = PersonaBudget

RoomUserBudgetWarningEventDataSpent: TypeAlias = BudgetWarningEventDataSpent

class RoomUserBudgetWarningEventData(Model):
    persona_id: str | None = None
    """The persona that speaks or acts, if one does."""
    user_id: str | None = None
    """The user who wrote, whom a notice or a flag is about, or for whom an action runs."""
    variant: str | None = None
    """The conversation's, if it has one."""
    tier: str
    day: str
    budget: RoomUserBudgetWarningEventDataBudget
    spent: RoomUserBudgetWarningEventDataSpent
    resets_at: dt.datetime
    room_id: str

class RoomUserBudgetWarningEvent(Model):
    id: str
    type: Literal["room.user_budget.warning"]
    timestamp: dt.datetime
    data: RoomUserBudgetWarningEventData

RoomUserBudgetExceededEventDataBudget: TypeAlias = PersonaBudget

RoomUserBudgetExceededEventDataSpent: TypeAlias = BudgetWarningEventDataSpent

RoomUserBudgetExceededEventData: TypeAlias = RoomUserBudgetWarningEventData

class RoomUserBudgetExceededEvent(Model):
    id: str
    type: Literal["room.user_budget.exceeded"]
    timestamp: dt.datetime
    data: RoomUserBudgetExceededEventData

Event: TypeAlias = Annotated[MessageReceivedEvent | TurnDeferredEvent | MessageReadEvent | TypingStartedEvent | MessageSentEvent | MessagePerceivedEvent | MessageReactedEvent | MessageEditedEvent | MessageDeletedEvent | TurnCompletedEvent | TurnFailedEvent | AvailabilityChangedEvent | StateChangedEvent | StoryBeatEvent | StoryCompletedEvent | StoryFailedEvent | RuleProposedEvent | PersonaReadyEvent | PersonaFailedEvent | MemoryConsolidatedEvent | MemoryFailedEvent | DigestReadyEvent | DigestFailedEvent | SchedulePlannedEvent | ScheduleFailedEvent | CalendarFailedEvent | ImageReadyEvent | ImageFailedEvent | DocumentReadyEvent | DocumentFailedEvent | SafetyFlaggedEvent | ActionRequestedEvent | ActionCompletedEvent | BudgetWarningEvent | BudgetExceededEvent | UserBudgetWarningEvent | UserBudgetExceededEvent | WebhookTestEvent | RoomMessageReceivedEvent | RoomTurnDeferredEvent | RoomMessageReadEvent | RoomTypingStartedEvent | RoomMessageSentEvent | RoomMessagePerceivedEvent | RoomMessageReactedEvent | RoomMessageEditedEvent | RoomMessageDeletedEvent | RoomTurnCompletedEvent | RoomTurnFailedEvent | RoomAvailabilityChangedEvent | RoomStateChangedEvent | RoomStoryBeatEvent | RoomStoryCompletedEvent | RoomStoryFailedEvent | RoomMemoryConsolidatedEvent | RoomMemoryFailedEvent | RoomDigestReadyEvent | RoomDigestFailedEvent | RoomSafetyFlaggedEvent | RoomActionRequestedEvent | RoomActionCompletedEvent | RoomUserBudgetWarningEvent | RoomUserBudgetExceededEvent | UnknownEvent, ByType]

class EventBatch(Model):
    id: str
    """The same only for the same events. Drop repeats by the id of each event."""
    events: list[Event]
    """From 1 to 50 events, in their order."""

class ListPersonasItem(Persona):
    availability: Availability

class DrawPersonaImageResult(Model):
    pass

class ImportPersonaResult(Persona):
    warnings: list[str]

class RequestPlanResult(Model):
    scope: Literal["day", "week", "month"] | str
    from_: str
    until: str
    kept: list[str]
    """The days that are not planned, since they were written by hand."""

class PruneScheduleResult(Model):
    deleted: int

class RequestOpenerResult(Model):
    turn_id: str

class GetMessageResultRoomMessage(RoomMessage):
    external_ids: list[str]
    """The ids that a chat platform gave it, oldest first."""

class GetMessageResultMessage(Message):
    conversation_id: str
    external_ids: list[str]
    """The ids that a chat platform gave it, oldest first."""

GetConversationResultTurnDeferred: TypeAlias = RoomTurnDeferred

GetConversationResultTurnFailure: TypeAlias = RoomTurnFailure

class GetConversationResultTurn(Model):
    id: str
    state: Literal["waiting", "recalling", "drafting", "sending", "completed", "failed"] | str
    since: dt.datetime
    """When it began to wait for what it waits for now, or when it failed."""
    typing: bool
    deferred: GetConversationResultTurnDeferred | None
    """Set while the reply is put off."""
    failure: GetConversationResultTurnFailure | None

class GetConversationResult(Conversation):
    turn: GetConversationResultTurn | None
    """The open turn, or else a failed one that can be retried."""

class RetryTurnsResult(Model):
    retried: int
    remaining: int

class RegenerateTurnResult(Model):
    turn_id: str
    """The new turn."""

class MarkConversationReadResult(Model):
    unread_count: int
    """The messages that the user has not read, counted up to 1000."""

MarkRoomReadResult: TypeAlias = MarkConversationReadResult

class ShareMemoryItem(Model):
    id: str
    kind: Literal["fact", "message"] | str
    text: str
    at: dt.datetime
    score: float | None
    """Compares only within one search. Null without a query."""
    client_id: str | None
    scope: Literal["persona", "conversation"] | str
    """Whose memory it is."""
    user_id: str | None = None
    """In a room: the user whom a fact is about, or who wrote a message."""
    persona_id: str
    author: Literal["user", "persona", "operator", "system"] | str | None = None
    """Of a message."""
    about: Literal["persona", "user"] | str | None = None
    """This and the following are of a fact."""
    pinned: bool | None = None
    until: dt.datetime | None = None
    superseded_by: str | None = None
    """Set on a fact that is past."""
    message_ids: list[str] | None = None
    """The messages that it came from."""
    topics: list[str] | None = None
    aliases: list[Alias] | None = None
    """Other names of its topics."""
    keys: list[str] | None = None
    """This and the following are of a fact that has keys or is disabled."""
    secondary_keys: list[str] | None = None
    secondary_logic: Literal["any", "all", "not_any", "not_all"] | str | None = None
    """How many of the secondary keys must be there. It is `any` if left out."""
    case_sensitive: bool | None = None
    disabled: bool | None = None
    """It enters no prompt."""

class ImportHistoryResult(Model):
    imported: int
    skipped: int

class ImportChatLogResult(Model):
    imported: int
    skipped: int
    """The messages that an earlier import brought."""
    warnings: list[str]
    """What was left out or changed."""

class RequestSleepResult(Model):
    queued: bool
    """False if the persona makes no facts of its own."""

class GetRoomResult(Room):
    turns: list[RoomTurn]
    """Each persona's open turn, or else its failed one that can be retried."""
    choosing: bool
    """A model is choosing who answers a line, so a further turn is about to open."""

RequestRoomTurnResult: TypeAlias = RequestOpenerResult

ImportRoomHistoryResult: TypeAlias = ImportHistoryResult

RequestRoomSleepResult: TypeAlias = RequestSleepResult

class PutActionResult(Action):
    secret: str | None
    """Signs its calls. Null for a built-in action or a tool."""

RotateActionSecretResult: TypeAlias = PutActionResult

class CreateWebhookResult(Webhook):
    secret: str
    """Shown only here."""

class GetWebhookResult(Webhook):
    pending_deliveries: int
    dead_deliveries: int

RotateWebhookSecretResult: TypeAlias = CreateWebhookResult

class TestWebhookResult(Model):
    event_id: str

class RetryDeliveriesResult(Model):
    pending: int

class ReplayDeliveriesResult(Model):
    replayed: int

class TakeLeaseResult(Lease):
    held: bool
    """Whether you hold it. If not, you count as waiting."""

class ExportUserResultCalendar(UserCalendar):
    source: str | None
    """What is kept of the feed, to work out later events."""

class ExportUserResultConversationsItemExternalIdsItem(Model):
    message_id: str
    external_id: str

class ExportUserResultConversationsItemMessagesItem(Message):
    context: str | None

class ExportUserResultConversationsItemDigestRecipientsItem(Model):
    address: str
    unsubscribed_at: dt.datetime | None

class ExportUserResultConversationsItemTriggerOccurrencesItem(Model):
    at: dt.datetime
    """When it was due."""
    outcome: Literal["fired", "waiting", "skipped"] | str
    reason: Literal["late", "busy", "paused", "opted_out", "minor", "crisis", "no_speaker", "zone_changed", "user_wrote", "changed", "failed"] | str | None
    """Why it waits or was skipped."""
    detail: str | None
    turn_id: str | None
    """The turn of an `instruction`, which tells what became of it."""
    message_id: str | None
    """The message of a `text`."""
    run_id: str | None = None
    """The run of a `story`."""
    digest_id: str | None = None
    trigger_id: str

class ExportUserResultConversationsItem(Conversation):
    summary: str | None
    last_read_message_id: str | None
    """The newest message that the user has read."""
    external_ids: list[ExportUserResultConversationsItemExternalIdsItem]
    """The ids that chat platforms gave these messages, and deleted ones."""
    messages: list[ExportUserResultConversationsItemMessagesItem]
    memories: list[Memory]
    aliases: list[Alias]
    overrides: list[Override]
    events: list[Event]
    flags: list[Flag]
    feedback: list[Feedback]
    digests: list[Digest]
    digest_recipients: list[ExportUserResultConversationsItemDigestRecipientsItem]
    turns: list[Turn]
    story_runs: list[StoryRun]
    triggers: list[Trigger]
    trigger_occurrences: list[ExportUserResultConversationsItemTriggerOccurrencesItem]
    """What each trigger last did here, the persona's too."""
    action_calls: list[ActionCall]

class ExportUserResultRoomsItemMessagesItem(RoomMessage):
    context: str | None

class ExportUserResultRoomsItemReactionsItem(Model):
    message_id: str
    emoji: str
    at: dt.datetime

ExportUserResultRoomsItemExternalIdsItem: TypeAlias = ExportUserResultConversationsItemExternalIdsItem

class ExportUserResultRoomsItem(Model):
    id: str
    name: str | None
    admitted: bool
    user_name: str | None
    messages: list[ExportUserResultRoomsItemMessagesItem]
    """The user's own, and the notices for them."""
    reactions: list[ExportUserResultRoomsItemReactionsItem]
    """The user's own."""
    last_read_message_id: str | None
    """The newest message that the user has read."""
    external_ids: list[ExportUserResultRoomsItemExternalIdsItem]
    """The ids that chat platforms gave these messages, and deleted ones."""
    memories: list[Memory]
    """The facts about the user."""
    events: list[Event]
    flags: list[Annotated[Flag | RoomFlag | UnknownEvent, ByType]]
    action_calls: list[ActionCall]

class ExportUserResultFilesItem(File):
    created_at: dt.datetime
    path: str
    """GET this with the same key for its bytes."""

class ExportUserResult(Model):
    user: User
    calendar: ExportUserResultCalendar | None
    conversations: list[ExportUserResultConversationsItem]
    rooms: list[ExportUserResultRoomsItem]
    files: list[ExportUserResultFilesItem]
    """The user's uploads. A file that was sent to them is named by its message."""
    usage: list[Usage]

class GetCallerResult(Model):
    role: Literal["admin", "chat", "read", "user"] | str
    """`user` for a browser token."""
    user_id: str | None = None
    """A browser token's user."""
    persona_ids: list[str] | None
    operations: list[str]
    """The ids of the operations that it may call."""

class CreateKeyResult(Key):
    key: str

class CreateTokenResult(Model):
    token: str
    expires_at: dt.datetime

ListFlagsItem: TypeAlias = Annotated[Flag | RoomFlag | UnknownEvent, ByType]

ChangeFlagResult: TypeAlias = Annotated[Flag | RoomFlag | UnknownEvent, ByType]

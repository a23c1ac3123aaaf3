# Generated from the OpenAPI document by `.ci/python generate`. Do not edit.
# ruff: noqa: F401
import datetime as dt
from typing import Annotated, Any, Literal, TypeAlias

from typing_extensions import Required, TypedDict

from .._operation import Options as Options

class CreatePersonaHints(TypedDict, total=False):
    personality: str | list[str]
    history: str | list[str]
    values: str | list[str]
    likes: str | list[str]
    dislikes: str | list[str]
    relationships: str | list[str]

class CreatePersonaExamplesItem(TypedDict, total=False):
    user: str
    """What the persona answers. Without it, the persona writes first."""
    persona: Required[list[str]]

class CreatePersonaPromptNote(TypedDict, total=False):
    text: Required[str]
    depth: int

class CreatePersonaPrompt(TypedDict, total=False):
    manner: str
    """Replaces Kith's advice on how to write. `{{original}}` stands for that advice."""
    scenario: str
    """Where the chat takes place, and what the two are to each other."""
    note: CreatePersonaPromptNote
    """A text that stands in the chat, `depth` messages before its end."""
    post_history: str
    """Comes after the chat."""

class CreatePersonaSampling(TypedDict, total=False):
    temperature: float
    top_p: float
    max_tokens: int
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]

CreatePersonaVariantsValuePromptNote: TypeAlias = CreatePersonaPromptNote

CreatePersonaVariantsValuePrompt: TypeAlias = CreatePersonaPrompt

CreatePersonaVariantsValueSampling: TypeAlias = CreatePersonaSampling

class CreatePersonaVariantsValueModels(TypedDict, total=False):
    initialization: str | list[str]
    schedule: str | list[str]
    conversation: str | list[str]
    rewrite: str | list[str]
    mandatory_memory: str | list[str]
    contextual_memory: str | list[str]
    memory_extraction: str | list[str]
    embedding: str | list[str]
    rerank: str | list[str]
    image: str | list[str]
    safety: str | list[str]
    speaker: str | list[str]
    vision: str | list[str]
    transcription: str | list[str]
    speech: str | list[str]

class CreatePersonaVariantsValue(TypedDict, total=False):
    weight: Required[float]
    """Its share of new conversations. At 0 it gets only those set to it."""
    prompt: CreatePersonaVariantsValuePrompt
    """Each section that is given replaces the persona's."""
    sampling: CreatePersonaVariantsValueSampling
    models: CreatePersonaVariantsValueModels

class CreatePersonaStyle(TypedDict, total=False):
    description: str
    """How the persona texts."""
    bubbles: Literal["sentence", "message"]
    """`sentence` cuts a message at its line breaks, and a long one between sentences. `message` keeps each whole."""
    prose: Literal["chat", "roleplay"]
    """`chat` is plain texts. `roleplay` keeps narration and markup."""
    speed: float
    """2 answers and types twice as fast as the usual person."""

class CreatePersonaRoutineItem(TypedDict, total=False):
    start: Required[str]
    end: Required[str]
    """An end at or before the start is on the next day."""
    activity: Required[Literal["sleep", "work", "study", "job_search", "travel", "commute", "rest", "meal", "exercise", "errand", "social", "free"]]
    mode: Literal["online", "do_not_disturb", "offline"]
    """The activity's usual mode, if left out."""
    title: str
    description: str
    metadata: dict[str, Any]
    """Your own data. It never reaches a model."""
    days: list[Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]]
    """Every day, if left out."""

class CreatePersonaInRooms(TypedDict, total=False):
    nicknames: list[str]
    """Further names that it answers to."""
    keywords: list[str]
    """It may take up a line for nobody that has one of these words or phrases."""
    talkativeness: float
    """How readily it takes up a line for nobody: 0.5 if left out, and never at 0."""

class CreatePersonaMedia(TypedDict, total=False):
    voice: bool | str
    """It may send voice notes: in this voice of the `speech` model, or with true in the default one."""
    pictures: bool | Literal["gallery", "drawn"]
    """It may send pictures: from its gallery, drawn by the `image` model, or with true both."""
    reactions: bool
    """It may react to a message with an emoji."""

CreatePersonaModels: TypeAlias = CreatePersonaVariantsValueModels

class CreatePersonaBudget(TypedDict, total=False):
    cost: float
    """In the currency of the configured prices."""
    tokens: int
    """Input and output together."""

class CreatePersona(Options, total=False):
    id: str
    display_name: Required[str]
    seed: Required[str]
    """Who the persona is, in free text."""
    hints: CreatePersonaHints
    biography: str | None
    """One that you give is never rewritten. Null has it made from the seed."""
    examples: list[CreatePersonaExamplesItem]
    """How the persona texts. With none, some are made from the seed."""
    greetings: list[str]
    """First messages. Opening a conversation with `greet` sends one."""
    prompt: CreatePersonaPrompt
    rules: list[str]
    """Short rules for every reply. Accepting a proposal adds one."""
    sampling: CreatePersonaSampling
    """For replies. What is left out follows `sampling.conversation` of the config."""
    variants: dict[str, CreatePersonaVariantsValue]
    state: dict[str, Any] | None
    """A JSON Schema of an object, with defaults. Each conversation's `state` fits it."""
    style: CreatePersonaStyle
    """What is left out is made from the seed."""
    timezone: str
    locale: str
    country: str | None
    pace: Literal["instant", "brisk", "human"]
    routine: list[CreatePersonaRoutineItem] | None
    """The usual week. It holds on each day that has no plan; gaps are free time."""
    openers: bool
    """Whether it writes first, to users who have written before."""
    memory: Literal["auto", "explicit", "off"]
    collections: list[str]
    """The ids of the collections of documents that it draws on."""
    in_rooms: CreatePersonaInRooms
    """When it speaks in a room."""
    media: CreatePersonaMedia
    """What it may send besides text."""
    disclosure: Literal["message", "host"]
    """`host` if your own interface tells users that this is an AI."""
    models: CreatePersonaModels
    """Its own model for any purpose, in place of the configured one."""
    budget: CreatePersonaBudget | None
    """What it may spend in a UTC day. Null follows `budgets.persona` of the config."""
    metadata: dict[str, Any]
    """Your own data. It never reaches a model."""
    generate_image: bool
    """Draw a profile image. It needs an `image` model."""

class ListPersonas(Options, total=False):
    search: str
    """A part of the name or the id, whatever its case and accents."""
    presence: Literal["online", "do_not_disturb", "offline"]
    """A page may then be short or empty, and still have a next one."""
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

ChangePersonaHints: TypeAlias = CreatePersonaHints

ChangePersonaExamplesItem: TypeAlias = CreatePersonaExamplesItem

ChangePersonaPromptNote: TypeAlias = CreatePersonaPromptNote

ChangePersonaPrompt: TypeAlias = CreatePersonaPrompt

ChangePersonaSampling: TypeAlias = CreatePersonaSampling

ChangePersonaVariantsValuePromptNote: TypeAlias = CreatePersonaPromptNote

ChangePersonaVariantsValuePrompt: TypeAlias = CreatePersonaPrompt

ChangePersonaVariantsValueSampling: TypeAlias = CreatePersonaSampling

ChangePersonaVariantsValueModels: TypeAlias = CreatePersonaVariantsValueModels

ChangePersonaVariantsValue: TypeAlias = CreatePersonaVariantsValue

ChangePersonaStyle: TypeAlias = CreatePersonaStyle

ChangePersonaRoutineItem: TypeAlias = CreatePersonaRoutineItem

ChangePersonaInRooms: TypeAlias = CreatePersonaInRooms

ChangePersonaMedia: TypeAlias = CreatePersonaMedia

ChangePersonaModels: TypeAlias = CreatePersonaVariantsValueModels

ChangePersonaBudget: TypeAlias = CreatePersonaBudget

class ChangePersona(Options, total=False):
    display_name: str
    seed: str
    """Who the persona is, in free text."""
    hints: ChangePersonaHints
    biography: str | None
    """One that you give is never rewritten. Null has it made from the seed."""
    examples: list[ChangePersonaExamplesItem]
    """How the persona texts. With none, some are made from the seed."""
    greetings: list[str]
    """First messages. Opening a conversation with `greet` sends one."""
    prompt: ChangePersonaPrompt
    rules: list[str]
    """Short rules for every reply. Accepting a proposal adds one."""
    sampling: ChangePersonaSampling
    """For replies. What is left out follows `sampling.conversation` of the config."""
    variants: dict[str, ChangePersonaVariantsValue]
    state: dict[str, Any] | None
    """A JSON Schema of an object, with defaults. Each conversation's `state` fits it."""
    style: ChangePersonaStyle
    """What is left out is made from the seed."""
    timezone: str
    locale: str
    country: str | None
    pace: Literal["instant", "brisk", "human"]
    routine: list[ChangePersonaRoutineItem] | None
    """The usual week. It holds on each day that has no plan; gaps are free time."""
    openers: bool
    """Whether it writes first, to users who have written before."""
    memory: Literal["auto", "explicit", "off"]
    collections: list[str]
    """The ids of the collections of documents that it draws on."""
    in_rooms: ChangePersonaInRooms
    """When it speaks in a room."""
    media: ChangePersonaMedia
    """What it may send besides text."""
    disclosure: Literal["message", "host"]
    """`host` if your own interface tells users that this is an AI."""
    models: ChangePersonaModels
    """Its own model for any purpose, in place of the configured one."""
    budget: ChangePersonaBudget | None
    """What it may spend in a UTC day. Null follows `budgets.persona` of the config."""
    metadata: dict[str, Any]
    """Your own data. It never reaches a model."""
    paused: bool
    if_match: int
    """The `version` that the change is based on."""

class GetPersonaAvailability(Options, total=False):
    at: dt.datetime | str

class SetPersonaAvailability(Options, total=False):
    mode: Required[Literal["online", "do_not_disturb", "offline"]]
    reason: str | None
    from_: dt.datetime | str | None
    """Now, if left out."""
    until: dt.datetime | str | None
    """Until it is deleted, if left out."""

class ListPersonaOverrides(Options, total=False):
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class AddPersonaOverride(Options, total=False):
    mode: Required[Literal["online", "do_not_disturb", "offline"]]
    reason: str | None
    from_: dt.datetime | str | None
    """Now, if left out."""
    until: dt.datetime | str | None
    """Until it is deleted, if left out."""
    client_id: str
    """Posting it again adds nothing."""

PreviewPersonaChangesHints: TypeAlias = CreatePersonaHints

PreviewPersonaChangesExamplesItem: TypeAlias = CreatePersonaExamplesItem

PreviewPersonaChangesPromptNote: TypeAlias = CreatePersonaPromptNote

PreviewPersonaChangesPrompt: TypeAlias = CreatePersonaPrompt

PreviewPersonaChangesSampling: TypeAlias = CreatePersonaSampling

PreviewPersonaChangesVariantsValuePromptNote: TypeAlias = CreatePersonaPromptNote

PreviewPersonaChangesVariantsValuePrompt: TypeAlias = CreatePersonaPrompt

PreviewPersonaChangesVariantsValueSampling: TypeAlias = CreatePersonaSampling

PreviewPersonaChangesVariantsValueModels: TypeAlias = CreatePersonaVariantsValueModels

PreviewPersonaChangesVariantsValue: TypeAlias = CreatePersonaVariantsValue

PreviewPersonaChangesStyle: TypeAlias = CreatePersonaStyle

PreviewPersonaChangesRoutineItem: TypeAlias = CreatePersonaRoutineItem

PreviewPersonaChangesInRooms: TypeAlias = CreatePersonaInRooms

PreviewPersonaChangesMedia: TypeAlias = CreatePersonaMedia

PreviewPersonaChangesModels: TypeAlias = CreatePersonaVariantsValueModels

PreviewPersonaChangesBudget: TypeAlias = CreatePersonaBudget

class PreviewPersonaChanges(TypedDict, total=False):
    display_name: str
    seed: str
    """Who the persona is, in free text."""
    hints: PreviewPersonaChangesHints
    biography: str | None
    """One that you give is never rewritten. Null has it made from the seed."""
    examples: list[PreviewPersonaChangesExamplesItem]
    """How the persona texts. With none, some are made from the seed."""
    greetings: list[str]
    """First messages. Opening a conversation with `greet` sends one."""
    prompt: PreviewPersonaChangesPrompt
    rules: list[str]
    """Short rules for every reply. Accepting a proposal adds one."""
    sampling: PreviewPersonaChangesSampling
    """For replies. What is left out follows `sampling.conversation` of the config."""
    variants: dict[str, PreviewPersonaChangesVariantsValue]
    state: dict[str, Any] | None
    """A JSON Schema of an object, with defaults. Each conversation's `state` fits it."""
    style: PreviewPersonaChangesStyle
    """What is left out is made from the seed."""
    timezone: str
    locale: str
    country: str | None
    pace: Literal["instant", "brisk", "human"]
    routine: list[PreviewPersonaChangesRoutineItem] | None
    """The usual week. It holds on each day that has no plan; gaps are free time."""
    openers: bool
    """Whether it writes first, to users who have written before."""
    memory: Literal["auto", "explicit", "off"]
    collections: list[str]
    """The ids of the collections of documents that it draws on."""
    in_rooms: PreviewPersonaChangesInRooms
    """When it speaks in a room."""
    media: PreviewPersonaChangesMedia
    """What it may send besides text."""
    disclosure: Literal["message", "host"]
    """`host` if your own interface tells users that this is an AI."""
    models: PreviewPersonaChangesModels
    """Its own model for any purpose, in place of the configured one."""
    budget: PreviewPersonaChangesBudget | None
    """What it may spend in a UTC day. Null follows `budgets.persona` of the config."""
    metadata: dict[str, Any]
    """Your own data. It never reaches a model."""
    paused: bool

class PreviewPersona(Options, total=False):
    text: Required[str]
    """The user's message."""
    conversation_id: str
    """Preview with this conversation's history, memories, state and variant."""
    changes: PreviewPersonaChanges
    """Preview as if the persona had been changed so."""
    variant: str
    user_name: str
    reply: bool
    """Also have the model answer."""

ListPersonaVersions: TypeAlias = ListPersonaOverrides

class GetPersonaVersion(Options, total=False):
    against: int
    """The version before, if left out."""

class RestorePersonaVersion(Options, total=False):
    if_match: int
    """The `version` that the change is based on."""

class PutGalleryPicture(Options, total=False):
    description: Required[str]
    """What it shows. The persona chooses by this, and it stands for the picture where that cannot be shown."""

class ImportPersona(Options, total=False):
    id: str
    timezone: str
    locale: str
    country: str
    pace: Literal["instant", "brisk", "human"]
    openers: bool
    replace: bool
    """If the id is in use, make that persona as the file has it. Its conversations stay."""
    if_match: int
    """The `version` that the change is based on."""

class ExportPersona(Options, total=False):
    format: Literal["json", "yaml", "card", "png"]
    """`card` is a card in JSON, and `png` is one inside the persona's picture."""

class RequestPlan(Options, total=False):
    scope: Required[Literal["day", "week", "month"]]
    """A day or seven days in blocks, or an outline of 30 days that later plans follow."""
    date: dt.date | str
    """The first day. The persona's tomorrow, if left out."""
    instruction: str

class ListSchedule(Options, total=False):
    from_: dt.date | str | dt.datetime | str
    until: dt.date | str | dt.datetime | str
    """The last day to list."""
    routine: bool
    """Also list the days that have no plan, as the routine fills them."""
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class PruneSchedule(Options, total=False):
    before: Required[dt.date | str | dt.datetime | str]

class PutDayBlocksItem(TypedDict, total=False):
    start: Required[str]
    end: Required[str]
    """An end at or before the start is on the next day."""
    activity: Required[Literal["sleep", "work", "study", "job_search", "travel", "commute", "rest", "meal", "exercise", "errand", "social", "free"]]
    mode: Literal["online", "do_not_disturb", "offline"]
    """The activity's usual mode, if left out."""
    kind: Literal["routine", "special"]
    """A special block becomes a fact of the persona's past."""
    title: str
    description: str
    metadata: dict[str, Any]
    """Your own data. It never reaches a model."""

class PutDay(Options, total=False):
    blocks: Required[list[PutDayBlocksItem]]

class RequestOpener(Options, total=False):
    instruction: str
    """Your own text for the model: what to write about."""
    client_id: str
    at: dt.datetime | str
    """Send it then, whatever the hour. Without it, the opener waits out the persona's sleep and the user's night."""

class PutPersonaCalendar(Options, total=False):
    url: str
    """The iCalendar address, which is never shown again. Leave it out to keep the stored one."""
    activity: Literal["work", "study", "job_search", "travel", "commute", "rest", "meal", "exercise", "errand", "social", "free"]
    """Of each event's block."""
    mode: Literal["online", "do_not_disturb", "offline"]
    """The availability during an event."""

class PutUserCalendar(Options, total=False):
    url: str
    """The iCalendar address, which is never shown again. Leave it out to keep the stored one."""
    persona_ids: list[str] | None
    """The personas that may know of the events. Null is all. If left out, it stays as it is: all, at first."""

class PostMessageAttachmentsItem(TypedDict, total=False):
    type: str
    """A file has `image`, `audio`, `video` or `document` unless you say."""
    description: str
    """What the model is told about it. Kith writes one for a file that has none. A token may not give a file one."""
    url: str
    """Kept for you. Kith never fetches it."""
    file_id: str
    """From `POST /v1/files`."""

class PostMessage(Options, total=False):
    persona_id: Required[str]
    user_id: Required[str]
    text: str
    client_id: str
    """Your id for this message. Posting it again gives the first answer again."""
    user_name: str
    reply_to: str
    """The id of one of the conversation's messages."""
    attachments: list[PostMessageAttachmentsItem]
    context: str
    """Your own text for the model, for the turn that answers this."""
    metadata: dict[str, Any]
    """Your own data. It never reaches a model."""

class MarkUndelivered(Options, total=False):
    text: str
    """The new text. It may be empty if the message has an attachment."""
    status: Literal["undelivered"]
    """The bubble then counts as never said."""

class OpenConversation(Options, total=False):
    user_name: str | None
    paused: bool
    """While true, messages are accepted and held."""
    openers: bool | None
    """Null follows the persona's setting."""
    pace: Literal["instant", "brisk", "human"] | None
    """Null follows the persona's setting."""
    context: str | None
    """Your own text for the model, in every prompt of this conversation."""
    variant: str | None
    """One of the persona's `variants`. Null has one drawn by their weights."""
    state: dict[str, Any] | None
    """Fits the persona's `state`. A change keeps the properties that it leaves out, and null sets the defaults."""
    metadata: dict[str, Any]
    """Your own data. It never reaches a model."""
    persona_id: Required[str]
    user_id: Required[str]
    greet: bool | int
    """Sends the persona's first greeting, or the one at this index, if nothing has been said yet."""

class ListConversations(Options, total=False):
    persona_id: str
    user_id: str
    handed_off: bool
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class ChangeConversation(Options, total=False):
    user_name: str | None
    paused: bool
    """While true, messages are accepted and held."""
    openers: bool | None
    """Null follows the persona's setting."""
    pace: Literal["instant", "brisk", "human"] | None
    """Null follows the persona's setting."""
    context: str | None
    """Your own text for the model, in every prompt of this conversation."""
    variant: str | None
    """One of the persona's `variants`. Null has one drawn by their weights."""
    state: dict[str, Any] | None
    """Fits the persona's `state`. A change keeps the properties that it leaves out, and null sets the defaults."""
    metadata: dict[str, Any]
    """Your own data. It never reaches a model."""

class ListMessages(Options, total=False):
    order: Literal["asc", "desc"]
    client_id: str
    """Only messages with this client id. A token finds only its own."""
    external_id: str
    """Only messages with this external id. A token may not give one."""
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

SendOperatorMessageAttachmentsItem: TypeAlias = PostMessageAttachmentsItem

class SendOperatorMessage(Options, total=False):
    author: Required[Literal["operator", "persona"]]
    text: str
    """With attachments and no text, Kith writes one that names them."""
    attachments: list[SendOperatorMessageAttachmentsItem]
    reply_to: str
    """The id of one of the conversation's messages."""
    client_id: str

GetConversationAvailability: TypeAlias = GetPersonaAvailability

SetConversationAvailability: TypeAlias = SetPersonaAvailability

ListConversationOverrides: TypeAlias = ListPersonaOverrides

AddConversationOverride: TypeAlias = AddPersonaOverride

class ListTurns(Options, total=False):
    state: Literal["waiting", "recalling", "drafting", "sending", "completed", "failed"]
    retryable: bool
    waiting: Literal["paused", "model_unavailable", "budget", "offline", "do_not_disturb", "action", "model", "pace", "floor", "perception"]
    """Only open turns that wait for this."""
    conversation_id: str
    room_id: str
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class RegenerateTurn(Options, total=False):
    instruction: str
    """What the new reply should do. A token may not give one."""
    client_id: str
    """Your id for this request. Posting it again gives the first answer again."""

class PutReaction(Options, total=False):
    emoji: Required[str]
    """One emoji. It is stored with its variation selectors."""
    user_id: str
    """In a room, the user. A token need not say."""

class DeleteReaction(Options, total=False):
    user_id: str
    """In a room, the user. A token need not say."""

class MarkConversationRead(Options, total=False):
    message_id: str
    """The last one read. By default the newest."""

class MarkRoomRead(Options, total=False):
    user_id: str
    """In a room, the user. A token need not say."""
    message_id: str
    """The last one read. By default the newest."""

class UploadFile(Options, total=False):
    name: str
    """The file's name. A form's own is used if this is left out."""
    user_id: str
    """Whose file it is, for the quota and for erasure. Else the first message that has it decides."""

class SearchPersonaMemories(Options, total=False):
    query: str
    past: bool
    """Without a query, also list superseded facts."""
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class AddPersonaMemory(Options, total=False):
    text: Required[str]
    client_id: str
    """A repeated one replaces the fact."""
    at: dt.datetime | str
    """When it was learned. Now, if left out."""
    until: dt.datetime | str | None
    """From then on it is not recalled."""
    pinned: bool
    """A pinned fact is in every prompt. With `keys`, it comes first among the lore that fires."""
    topics: list[str]
    """More words to find it by."""
    keys: list[str]
    """It enters a prompt only when one of these is in the latest messages: words, or `/pattern/i`."""
    secondary_keys: list[str]
    """A further condition on the latest messages."""
    secondary_logic: Literal["any", "all", "not_any", "not_all"]
    """How many of the secondary keys must be there. It is `any` if left out."""
    case_sensitive: bool
    disabled: bool
    """It enters no prompt."""

class ChangePersonaMemory(Options, total=False):
    text: str
    pinned: bool
    until: dt.datetime | str | None
    keys: list[str]
    """It enters a prompt only when one of these is in the latest messages: words, or `/pattern/i`."""
    secondary_keys: list[str]
    """A further condition on the latest messages."""
    secondary_logic: Literal["any", "all", "not_any", "not_all"]
    """How many of the secondary keys must be there. It is `any` if left out."""
    case_sensitive: bool
    disabled: bool
    """It enters no prompt."""

class ForgetPersonaMemory(Options, total=False):
    dry_run: bool
    """Only say what would go."""

SearchConversationMemories: TypeAlias = SearchPersonaMemories

AddConversationMemory: TypeAlias = AddPersonaMemory

ChangeConversationMemory: TypeAlias = ChangePersonaMemory

ForgetConversationMemory: TypeAlias = ForgetPersonaMemory

class ShareMemory(Options, total=False):
    text: Required[str]
    client_id: str
    """A repeated one replaces the fact."""
    at: dt.datetime | str
    """When it was learned. Now, if left out."""
    until: dt.datetime | str | None
    """From then on it is not recalled."""
    pinned: bool
    """A pinned fact is in every prompt. With `keys`, it comes first among the lore that fires."""
    topics: list[str]
    """More words to find it by."""
    keys: list[str]
    """It enters a prompt only when one of these is in the latest messages: words, or `/pattern/i`."""
    secondary_keys: list[str]
    """A further condition on the latest messages."""
    secondary_logic: Literal["any", "all", "not_any", "not_all"]
    """How many of the secondary keys must be there. It is `any` if left out."""
    case_sensitive: bool
    disabled: bool
    """It enters no prompt."""
    persona_ids: Required[list[str]]

class ImportHistoryMessagesItem(TypedDict, total=False):
    client_id: str
    author: Required[Literal["user", "persona", "operator"]]
    text: Required[str]
    at: Required[dt.datetime | str]

class ImportHistory(Options, total=False):
    messages: Required[list[ImportHistoryMessagesItem]]

class ImportChatLog(Options, total=False):
    timezone: str
    """For dates that name no time zone. The user's, or else the persona's, if left out."""
    character: str
    """The speaker of a group chat whose messages are the persona's."""
    hidden: bool
    """Also import the messages that were hidden from SillyTavern's prompts."""

class CreateRoom(Options, total=False):
    name: str | None
    persona_ids: Required[list[str]]
    """The first one's models and budget do the room's sleep and screening."""
    respond: Literal["natural", "mentioned", "all", "manual"]
    """Who answers a line: those it seems meant for, only those it names, every persona, or none until you ask."""
    relay_depth: int
    """How many times in a row personas may answer each other before they wait for a person."""
    replies_per_minute: int
    """Further replies wait."""
    pace: Literal["instant", "brisk", "human"] | None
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
    """Your own data. It never reaches a model."""
    id: str

class ListRooms(Options, total=False):
    persona_id: str
    user_id: str
    id_prefix: str
    """Only rooms whose id begins with this text. They are listed by id."""
    handed_off: bool
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class ChangeRoom(Options, total=False):
    name: str | None
    persona_ids: list[str]
    """The first one's models and budget do the room's sleep and screening."""
    respond: Literal["natural", "mentioned", "all", "manual"]
    """Who answers a line: those it seems meant for, only those it names, every persona, or none until you ask."""
    relay_depth: int
    """How many times in a row personas may answer each other before they wait for a person."""
    replies_per_minute: int
    """Further replies wait."""
    pace: Literal["instant", "brisk", "human"] | None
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
    """Your own data. It never reaches a model."""

PostRoomMessageAttachmentsItem: TypeAlias = PostMessageAttachmentsItem

class PostRoomMessage(Options, total=False):
    user_id: str
    persona_id: str
    """In place of `userId`: this persona says exactly this text."""
    text: str
    client_id: str
    """Your id for this message, unique among its writer's in the room. Posting it again gives the first answer again."""
    user_name: str
    mentions: list[str]
    """The ids of the personas and users that it mentions."""
    reply_to: str
    """The id of one of the room's messages."""
    attachments: list[PostRoomMessageAttachmentsItem]
    context: str
    """Your own text for the model, for the turns that answer this."""
    metadata: dict[str, Any]
    """Your own data. It never reaches a model."""

ListRoomMessages: TypeAlias = ListMessages

class RequestRoomTurn(Options, total=False):
    persona_id: Required[str]
    instruction: str
    """What the persona should speak about."""
    client_id: str

ListRoomUsers: TypeAlias = ListPersonaOverrides

class SearchRoomMemories(Options, total=False):
    query: str
    past: bool
    """Without a query, also list superseded facts."""
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""
    user_id: str
    """Only the facts about this user, and this user's messages."""

class AddRoomMemory(Options, total=False):
    text: Required[str]
    client_id: str
    """A repeated one replaces the fact."""
    at: dt.datetime | str
    """When it was learned. Now, if left out."""
    until: dt.datetime | str | None
    """From then on it is not recalled."""
    pinned: bool
    """A pinned fact is in every prompt. With `keys`, it comes first among the lore that fires."""
    topics: list[str]
    """More words to find it by."""
    keys: list[str]
    """It enters a prompt only when one of these is in the latest messages: words, or `/pattern/i`."""
    secondary_keys: list[str]
    """A further condition on the latest messages."""
    secondary_logic: Literal["any", "all", "not_any", "not_all"]
    """How many of the secondary keys must be there. It is `any` if left out."""
    case_sensitive: bool
    disabled: bool
    """It enters no prompt."""
    user_id: str
    """The user whom it is about. It is erased with them."""
    persona_id: str
    """The persona that it is about. With neither, it is about the room or its world."""

ChangeRoomMemory: TypeAlias = ChangePersonaMemory

ForgetRoomMemory: TypeAlias = ForgetPersonaMemory

class ImportRoomHistoryMessagesItem(TypedDict, total=False):
    client_id: str
    user_id: str
    user_name: str
    persona_id: str
    """In place of `userId`: one of the room's personas."""
    author: Literal["user", "persona"]
    """It follows from the id, and must agree with it."""
    text: Required[str]
    at: Required[dt.datetime | str]

class ImportRoomHistory(Options, total=False):
    messages: Required[list[ImportRoomHistoryMessagesItem]]

class CreateCollection(Options, total=False):
    id: Required[str]
    name: str
    locale: str
    """The documents' language, by which their words are stemmed."""

class ListCollections(Options, total=False):
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class SearchCollection(Options, total=False):
    query: Required[str]
    limit: int

ListDocuments: TypeAlias = ListCollections

class StoryCondition(TypedDict, total=False):
    state: str
    """A path in the chat's state, such as `bag.gold`."""
    status: str
    """An earlier action beat's id. Its value is how the call ended."""
    result: str
    """An earlier action beat's id, and then any path in its JSON result, such as `roll.total`."""
    is_: str | float | bool | None
    is_not: str | float | bool | None
    one_of: list[str | float | bool | None]
    above: float
    at_least: float
    below: float
    at_most: float
    has: str | float | bool | None
    """The value is a list with this item, or a text that contains this one."""
    exists: bool
    """The value is there, and is not null."""
    all: "list[StoryCondition]"
    any: "list[StoryCondition]"
    not_: "StoryCondition"

class Beat(TypedDict, total=False):
    after: str | list[str]
    """It begins once all of these are done, and is skipped if one is skipped."""
    after_any: str | list[str]
    """It begins once one of these is done, and is skipped if all are skipped."""
    otherwise: str | list[str]
    """It begins if these were passed over by their own `when` or `timeout`."""
    wait: str | float
    """How long it then waits."""
    until: StoryCondition
    timeout: str | float
    """The beat is skipped if `until` has not held within this time."""
    when: StoryCondition
    persona_id: str
    """Who speaks or acts. It is the chat's persona, or a room's first, unless given."""
    text: str
    """The persona says exactly this."""
    instruction: str
    """The persona speaks on this, in its own words."""
    action: str
    """Calls this action of the persona's."""
    arguments: dict[str, Any]
    """The action's."""
    set: dict[str, Any]
    """Sets these properties of the chat's state."""
    end: bool
    """The run completes once this beat is done, and its other beats are cancelled."""
    id: Required[str]

class PutStory(Options, total=False):
    title: str
    persona_ids: list[str]
    """It runs only in chats of these personas."""
    beats: Required[list[Beat]]

ListStories: TypeAlias = ListPersonaOverrides

class StartStoryRunConsent(TypedDict, total=False):
    by: Required[Literal["user", "guardian"]]
    note: str

class StartStoryRun(Options, total=False):
    conversation_id: str
    room_id: str
    consent: StartStoryRunConsent
    """Your record that the user or a guardian asked for this. It waives the rules on minors and opt-outs."""
    client_id: str

class ListStoryRuns(Options, total=False):
    status: Literal["running", "completed", "failed", "cancelled"]
    conversation_id: str
    room_id: str
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

ListAllStoryRuns: TypeAlias = ListStoryRuns

ListActions: TypeAlias = ListPersonaOverrides

class PutActionTool(TypedDict, total=False):
    server: Required[str]
    name: Required[str]

class PutAction(Options, total=False):
    description: str
    """Tells the model what it does, and when to use it."""
    parameters: dict[str, Any]
    """A JSON Schema of its arguments, which are an object."""
    url: str
    approval: Literal["none", "user", "operator"]
    """Whose yes a call waits for."""
    expiry_seconds: int
    """How long a call waits for its decision."""
    timeout_seconds: int
    """For each try."""
    tool: PutActionTool
    """The tool of an MCP server that it calls, in place of a URL."""
    safe_to_repeat: bool
    """Only for a tool: a call that may have arrived is tried again. The default is the tool's own hint."""
    replace: bool
    """If false, a name in use is refused."""

class RotateActionSecret(Options, total=False):
    overlap_seconds: int
    """How long the old secret also signs."""

class ListActionCalls(Options, total=False):
    status: Literal["waiting", "running", "succeeded", "failed", "invalid", "refused", "denied", "expired"]
    approval: Literal["none", "user", "operator"]
    """Whose yes a call waits for."""
    persona_id: str
    conversation_id: str
    room_id: str
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class DecideActionCall(Options, total=False):
    approve: Required[bool]
    reason: str
    """Why it is denied. The model sees it."""

ListToolServers: TypeAlias = ListPersonaOverrides

ListTools: TypeAlias = ListPersonaOverrides

class PutToolServer(Options, total=False):
    url: Required[str]
    """The MCP server's streamable HTTP endpoint."""
    headers: dict[str, str]
    """Sent with each request, and never shown again. If left out, the stored ones stay."""
    replace: bool
    """If false, an id in use is refused."""

class DigestRequest(TypedDict, total=False):
    instruction: str
    """Whom the digest is for, and what it should dwell on."""
    emails: list[str]
    """Each gets a mail of its own. This needs an SMTP server, and a persona's trigger takes none."""

CreateTriggerConsent: TypeAlias = StartStoryRunConsent

class CreateTrigger(Options, total=False):
    cron: str
    """Five fields: minute, hour, day of month, month, day of week."""
    at: dt.datetime | str
    after_silence_seconds: int
    timezone: str
    """The zone of `cron`: `user` (the default), `persona` or a zone's name."""
    text: str
    """The persona says exactly this."""
    instruction: str
    """The persona writes a message of its own about this."""
    story: str
    """The id of a story, of which a run starts."""
    digest: DigestRequest
    speaker: str | None
    """In a room, the persona that speaks. The default is its host."""
    if_busy: Literal["wait", "drop"]
    """What happens during an open turn or a pause. The default is `wait`."""
    max_late_seconds: int
    """An occurrence is skipped once it is this late. The default is an hour."""
    paused: bool
    consent: CreateTriggerConsent | None
    """Your record that the user or a guardian asked for this. It waives the rules on minors and opt-outs."""
    conversation_id: str
    room_id: str
    persona_id: str
    """Alone, all its direct conversations. With `roomId`, the same as `speaker`."""
    client_id: str
    """Your id for this trigger. Posting it again gives the same trigger."""

class ListTriggers(Options, total=False):
    conversation_id: str
    room_id: str
    persona_id: str
    """Those on the persona, and on its direct conversations."""
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

ChangeTriggerConsent: TypeAlias = StartStoryRunConsent

class ChangeTrigger(Options, total=False):
    cron: str
    """Five fields: minute, hour, day of month, month, day of week."""
    at: dt.datetime | str
    after_silence_seconds: int
    timezone: str
    """The zone of `cron`: `user` (the default), `persona` or a zone's name."""
    text: str
    """The persona says exactly this."""
    instruction: str
    """The persona writes a message of its own about this."""
    story: str
    """The id of a story, of which a run starts."""
    digest: DigestRequest
    speaker: str | None
    """In a room, the persona that speaks. The default is its host."""
    if_busy: Literal["wait", "drop"]
    """What happens during an open turn or a pause. The default is `wait`."""
    max_late_seconds: int
    """An occurrence is skipped once it is this late. The default is an hour."""
    paused: bool
    consent: ChangeTriggerConsent | None
    """Your record that the user or a guardian asked for this. It waives the rules on minors and opt-outs."""

ListTriggerOccurrences: TypeAlias = ListPersonaOverrides

class GiveFeedback(Options, total=False):
    rating: Required[Literal["up", "down"]]
    note: str
    """What was good or bad. Notes that agree lead to a proposed rule."""
    better: str
    """What the persona should have said."""

class ListFeedback(Options, total=False):
    persona_id: str
    user_id: str
    conversation_id: str
    variant: str
    rating: Literal["up", "down"]
    cursor: str
    """The `nextCursor` of the page before."""
    limit: int
    """The default is 100."""

class ListProposals(Options, total=False):
    status: Literal["proposed", "accepted", "rejected"]
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class DecideProposal(Options, total=False):
    accept: Required[bool]
    rule: str
    """Your own wording, in place of the proposed one."""

class ListConversationDigests(Options, total=False):
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""
    trigger_id: str

ListRoomDigests: TypeAlias = ListConversationDigests

class ListEvents(Options, total=False):
    conversation_id: str
    persona_id: str
    """Without `roomId`, it leaves out the persona's rooms."""
    room_id: str
    room_id_prefix: str
    """Only the events of rooms whose id begins with this text."""
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class CreateWebhook(Options, total=False):
    url: Required[str]
    events: list[Literal["message.received", "turn.deferred", "message.read", "typing.started", "message.sent", "message.perceived", "message.reacted", "message.edited", "message.deleted", "turn.completed", "turn.failed", "availability.changed", "state.changed", "story.beat", "story.completed", "story.failed", "rule.proposed", "persona.ready", "persona.failed", "memory.consolidated", "memory.failed", "digest.ready", "digest.failed", "schedule.planned", "schedule.failed", "calendar.failed", "image.ready", "image.failed", "document.ready", "document.failed", "safety.flagged", "action.requested", "action.completed", "budget.warning", "budget.exceeded", "user_budget.warning", "user_budget.exceeded", "webhook.test", "room.message.received", "room.turn.deferred", "room.message.read", "room.typing.started", "room.message.sent", "room.message.perceived", "room.message.reacted", "room.message.edited", "room.message.deleted", "room.turn.completed", "room.turn.failed", "room.availability.changed", "room.state.changed", "room.story.beat", "room.story.completed", "room.story.failed", "room.memory.consolidated", "room.memory.failed", "room.digest.ready", "room.digest.failed", "room.safety.flagged", "room.action.requested", "room.action.completed", "room.user_budget.warning", "room.user_budget.exceeded"]] | None
    """Null means every type."""
    persona_ids: list[str] | None
    """Null means every persona. A room's event passes if its own persona is listed, or all the room's are."""
    batched: bool
    """Each request is an EventBatch. A message.received or message.read waits up to 5 s for the next event."""

ListWebhooks: TypeAlias = ListPersonaOverrides

class ChangeWebhook(Options, total=False):
    url: str
    events: list[Literal["message.received", "turn.deferred", "message.read", "typing.started", "message.sent", "message.perceived", "message.reacted", "message.edited", "message.deleted", "turn.completed", "turn.failed", "availability.changed", "state.changed", "story.beat", "story.completed", "story.failed", "rule.proposed", "persona.ready", "persona.failed", "memory.consolidated", "memory.failed", "digest.ready", "digest.failed", "schedule.planned", "schedule.failed", "calendar.failed", "image.ready", "image.failed", "document.ready", "document.failed", "safety.flagged", "action.requested", "action.completed", "budget.warning", "budget.exceeded", "user_budget.warning", "user_budget.exceeded", "webhook.test", "room.message.received", "room.turn.deferred", "room.message.read", "room.typing.started", "room.message.sent", "room.message.perceived", "room.message.reacted", "room.message.edited", "room.message.deleted", "room.turn.completed", "room.turn.failed", "room.availability.changed", "room.state.changed", "room.story.beat", "room.story.completed", "room.story.failed", "room.memory.consolidated", "room.memory.failed", "room.digest.ready", "room.digest.failed", "room.safety.flagged", "room.action.requested", "room.action.completed", "room.user_budget.warning", "room.user_budget.exceeded"]] | None
    """Null means every type."""
    persona_ids: list[str] | None
    """Null means every persona. A room's event passes if its own persona is listed, or all the room's are."""
    batched: bool
    """Each request is an EventBatch. A message.received or message.read waits up to 5 s for the next event."""
    disabled: bool

RotateWebhookSecret: TypeAlias = RotateActionSecret

class ListDeliveries(Options, total=False):
    status: Literal["pending", "delivered", "dead", "dropped"]
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class ReplayDeliveries(Options, total=False):
    event_id: str
    """Send this event again, whatever its status. Without it, every dead delivery."""
    since: dt.datetime | str
    """Only dead deliveries of events from this instant on."""

class PutPersonaCursor(Options, total=False):
    cursor: Required[str]
    """Kept as it is."""

PutConversationCursor: TypeAlias = PutPersonaCursor

PutRoomCursor: TypeAlias = PutPersonaCursor

ListLeases: TypeAlias = ListPersonaOverrides

class TakeLease(Options, total=False):
    holder: Required[str]
    """Your name for the process that asks. No two processes may share one."""
    ttl_seconds: Required[int]
    """How long the lease lasts unless it is renewed."""
    load: int
    """How busy you are. A lease that has just become free is kept for a waiter with a lower load, for half of `ttlSeconds`."""

class ReleaseLease(Options, total=False):
    holder: Required[str]
    """Your name for the process that asks. No two processes may share one."""

ListExternalIds: TypeAlias = ListPersonaOverrides

class PutUser(Options, total=False):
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

class ListUsage(Options, total=False):
    from_: dt.date | str
    """The first UTC day."""
    until: dt.date | str
    """The last UTC day."""
    persona_id: str
    user_id: str
    purpose: Literal["initialization", "schedule", "conversation", "rewrite", "mandatoryMemory", "contextualMemory", "memoryExtraction", "embedding", "rerank", "image", "safety", "speaker", "vision", "transcription", "speech"]
    variant: str
    group_by: str
    """Any of day, persona, user, purpose, model, variant, parted by commas. Empty gives one total."""
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""

class CreateKey(Options, total=False):
    name: str
    role: Required[Literal["admin", "chat", "read"]]
    persona_ids: list[str] | None
    """If set, the key sees only these personas' data."""
    requests_per_minute: int | None
    """Across all gateways."""

ListKeys: TypeAlias = ListPersonaOverrides

class CreateToken(Options, total=False):
    user_id: Required[str]
    conversation_id: str
    """If set, the token reaches only this conversation, and no room."""
    room_id: str
    """If set, the token reaches only this room, and only while its user is admitted."""
    ttl_seconds: int

ListAudit: TypeAlias = ListPersonaOverrides

class ListFlags(Options, total=False):
    limit: int
    cursor: str
    """The `nextCursor` of the page before."""
    handled: bool
    room_id: str

class ChangeFlag(Options, total=False):
    handled: Required[bool]

class ChangeFleet(Options, total=False):
    paused: Required[bool]

class StreamEvents(Options, total=False):
    conversation_id: str
    persona_id: str
    """Without `roomId`, it leaves out the persona's rooms."""
    room_id: str
    room_id_prefix: str
    """Only the events of rooms whose id begins with this text."""
    cursor: str
    """The `nextCursor` of the page before."""
    token: str
    """A browser token, for an EventSource, which sends no headers."""

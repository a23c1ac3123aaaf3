"""Keeps a stream's place in the event log across connections. It does no I/O, so both clients share it."""

import logging
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TypeAlias

import httpx
from pydantic import TypeAdapter

from ._encoding import with_json_names
from ._errors import KithApiError
from ._generated.models import Event
from ._generated.params import StreamEvents
from ._operation import Call, parse

RECONNECT_SECONDS = 1.0
# The gateway writes every 15 s, so a connection that is quiet for this long is dead.
SILENCE_SECONDS = 45.0
# These are what a try to connect can raise while a server is down. All but the first come from `get_token`.
OUTAGES = (KithApiError, httpx.HTTPError, OSError)

Callback: TypeAlias = Callable[[], object]


class StreamOptions(StreamEvents, total=False):
    on_connection: Callable[[bool], object]
    """Called with True each time the stream opens, and with False when it is lost."""
    on_cursor: Callable[[str], object]
    """Called as the stream opens, after each event has been handled, and on each heartbeat."""


@cache
def event_adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Event)


class Follower:
    """Turns what happens to a connection into the events to yield and the callbacks to run, in their order."""

    def __init__(self, options: StreamOptions) -> None:
        self._query = with_json_names(options, StreamEvents)
        self._on_connection = self._query.pop("on_connection", None) or (lambda _: None)
        self._on_cursor = self._query.pop("on_cursor", None) or (lambda _: None)
        self._timeout = self._query.pop("timeout", SILENCE_SECONDS)
        self._unread = b""

    def call(self) -> Call:
        return Call("get", "/v1/events/stream", query=self._query, timeout=self._timeout)

    def failed(self, error: Exception) -> None:
        """Raises a refusal that another try would not mend."""
        if isinstance(error, KithApiError) and 300 <= error.status < 500 and error.status not in (408, 429):
            raise error
        # Another library's message may quote a URL with a secret or a user's id.
        reason = error if isinstance(error, KithApiError) else f"get_token raised {type(error).__name__}."
        logging.getLogger("kith").warning("The event stream will try again: %s", reason)

    def opened(self, response: httpx.Response) -> Iterator[Callback]:
        if not response.headers.get("content-type", "").startswith("text/event-stream"):
            detail = f"{response.url.path} did not answer with a stream. Check that it is a Kith gateway."
            raise KithApiError(response.status_code, "invalid_response", detail)
        self._unread = b""
        if self._query.get("cursor") is None:
            self._query["cursor"] = response.headers.get("kith-cursor")
        yield partial(self._on_connection, True)
        if self._query["cursor"]:
            yield partial(self._on_cursor, self._query["cursor"])

    def received(self, chunk: bytes, response: httpx.Response) -> Iterator[Event | Callback]:
        # This splits bytes, since httpx's `iter_lines` also breaks at U+2028, which a message may hold.
        *frames, self._unread = (self._unread + chunk).replace(b"\r\n", b"\n").split(b"\n\n")
        for frame in frames:
            fields = [(name, value.removeprefix(b" ")) for name, _, value in map(_split, frame.split(b"\n"))]
            if data := b"\n".join(value for name, value in fields if name == b"data"):
                yield parse(event_adapter(), data, response)
            if cursor := dict(fields).get(b"id"):
                self._query["cursor"] = cursor.decode()
                yield partial(self._on_cursor, cursor.decode())

    def lost(self) -> object:
        return self._on_connection(False)


def _split(line: bytes) -> tuple[bytes, bytes, bytes]:
    return line.partition(b":")

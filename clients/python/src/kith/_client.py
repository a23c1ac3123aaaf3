import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any, ParamSpec, TypeVar

import httpx
from typing_extensions import Self, Unpack

from ._encoding import Upload
from ._exchange import Credential, Exchange, Settings, first_credential
from ._generated.methods import Methods
from ._generated.models import Event
from ._model import Page
from ._operation import Call, Operation, json_in
from ._stream import OUTAGES, RECONNECT_SECONDS, Follower, StreamOptions

P = ParamSpec("P")
T = TypeVar("T")


class Kith(Methods):
    """A client for Kith's HTTP API, with a method for each operation. Threads may share one.

    `get_token` gives a new token: for the first request if there is no `api_key`, and after each 401. `timeout` is the
    seconds that a try may wait for the network. An `http_client` of yours is left for you to close.
    """

    def __init__(
        self,
        url: str,
        *,
        api_key: str | None = None,
        get_token: Callable[[], str] | None = None,
        retries: int = 3,
        timeout: float = 60,
        http_client: httpx.Client | None = None,
    ) -> None:
        self._settings = Settings(url, retries, timeout, can_renew=get_token is not None)
        self._credential = first_credential(api_key, self._settings)
        self._get_token = get_token
        self._renewing = threading.Lock()
        self._owns_http = http_client is None
        self._http = http_client or httpx.Client()

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    send_message = Methods.post_message
    send_room_message = Methods.post_room_message
    edit_message = Methods.mark_undelivered

    def request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, object] | None = None,
        body: object = None,
        content: Upload | None = None,
        if_match: int | None = None,
        timeout: float | None = None,
        **subjects: object,
    ) -> Any:
        """Calls any route, with plain JSON in the API's own names. The path's parameters are keyword arguments."""
        return json_in(self._send(Call(method, path, subjects, query, body, content, if_match, timeout)))

    def download(
        self, path: str, *, query: Mapping[str, object] | None = None, timeout: float | None = None, **subjects: object
    ) -> bytes:
        """Reads a route that answers with a file."""
        return self._send(Call("get", path, subjects, query, timeout=timeout)).content

    def pages(self, method: Callable[P, Page[T]], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[Page[T]]:
        """Yields each page that a method such as `list_personas` gives, and fetches one only when it is needed."""
        while True:
            page = method(*args, **kwargs)
            yield page
            if page.is_last(kwargs.get("cursor")):
                return
            kwargs["cursor"] = page.next_cursor

    def list(self, method: Callable[P, Page[T]], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        """Yields each item that a method such as `list_personas` gives, across its pages."""
        for page in self.pages(method, *args, **kwargs):
            yield from page.data

    def stream(self, **options: Unpack[StreamOptions]) -> Generator[Event, None, None]:
        """Follows the event log, and resumes after a lost connection with no gap and no repeat."""
        follower = Follower(options)
        while not self._http.is_closed:
            try:
                response = self._send(follower.call(), stream=True)
            except OUTAGES as error:
                follower.failed(error)
            else:
                with closing(response):
                    for callback in follower.opened(response):
                        callback()
                    for chunk in _chunks(response):
                        for step in follower.received(chunk, response):
                            if callable(step):
                                step()
                            else:
                                yield step
                follower.lost()
            time.sleep(RECONNECT_SECONDS)

    def _call(
        self,
        operation: Operation[T],
        subjects: Sequence[object],
        params: Mapping[str, object],
        content: Upload | None = None,
    ) -> T:
        return operation.read(self._send(operation.call(subjects, params, content)))

    def _authorize(self) -> Credential:
        with self._renewing:
            if self._credential is None or self._credential.is_refused:
                assert self._get_token
                self._credential = Credential(self._get_token())
            return self._credential

    def _send(self, call: Call, *, stream: bool = False) -> httpx.Response:
        exchange = Exchange(self._settings, call)
        while True:
            credential = self._authorize()
            try:
                response = self._http.send(exchange.request(self._http, credential), stream=stream)
                if response.is_success:
                    return response
                response.read()
            except httpx.RequestError as error:
                time.sleep(exchange.wait_after(error, credential))
            else:
                time.sleep(exchange.wait_after(response, credential))


def _chunks(response: httpx.Response) -> Iterator[bytes]:
    """Yields what arrives, and returns when the connection ends for any reason."""
    with suppress(httpx.RequestError):
        yield from response.iter_bytes()

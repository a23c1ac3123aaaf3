import asyncio
import inspect
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing, suppress
from typing import Any, ParamSpec, TypeVar

import httpx
from typing_extensions import Self, Unpack

from ._encoding import Upload, content_of
from ._exchange import Credential, Exchange, Settings, first_credential
from ._generated.methods import AsyncMethods
from ._generated.models import Event
from ._model import Page
from ._operation import Call, Operation, json_in
from ._stream import OUTAGES, RECONNECT_SECONDS, Follower, StreamOptions

P = ParamSpec("P")
T = TypeVar("T")


class AsyncKith(AsyncMethods):
    """`Kith` for asyncio. `get_token` and a stream's callbacks may be plain functions or coroutine functions."""

    def __init__(
        self,
        url: str,
        *,
        api_key: str | None = None,
        get_token: Callable[[], str | Awaitable[str]] | None = None,
        retries: int = 3,
        timeout: float = 60,
        http_client: httpx.AsyncClient | None = None,
    ) -> None:
        self._settings = Settings(url, retries, timeout, can_renew=get_token is not None)
        self._credential = first_credential(api_key, self._settings)
        self._get_token = get_token
        self._renewing = asyncio.Lock()
        self._owns_http = http_client is None
        self._http = http_client or httpx.AsyncClient()

    async def aclose(self) -> None:
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    send_message = AsyncMethods.post_message
    send_room_message = AsyncMethods.post_room_message
    edit_message = AsyncMethods.mark_undelivered

    async def request(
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
        return json_in(await self._send(Call(method, path, subjects, query, body, content, if_match, timeout)))

    async def download(
        self, path: str, *, query: Mapping[str, object] | None = None, timeout: float | None = None, **subjects: object
    ) -> bytes:
        """Reads a route that answers with a file."""
        return (await self._send(Call("get", path, subjects, query, timeout=timeout))).content

    async def pages(
        self, method: Callable[P, Awaitable[Page[T]]], /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[Page[T]]:
        """Yields each page that a method such as `list_personas` gives, and fetches one only when it is needed."""
        while True:
            page = await method(*args, **kwargs)
            yield page
            if page.is_last(kwargs.get("cursor")):
                return
            kwargs["cursor"] = page.next_cursor

    async def list(
        self, method: Callable[P, Awaitable[Page[T]]], /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[T]:
        """Yields each item that a method such as `list_personas` gives, across its pages."""
        async for page in self.pages(method, *args, **kwargs):
            for item in page.data:
                yield item

    async def stream(self, **options: Unpack[StreamOptions]) -> AsyncGenerator[Event, None]:
        """Follows the event log, and resumes after a lost connection with no gap and no repeat."""
        follower = Follower(options)
        while not self._http.is_closed:
            try:
                response = await self._send(follower.call(), stream=True)
            except OUTAGES as error:
                follower.failed(error)
            else:
                async with aclosing(response), aclosing(_chunks(response)) as chunks:
                    for callback in follower.opened(response):
                        await _settled(callback())
                    async for chunk in chunks:
                        for step in follower.received(chunk, response):
                            if callable(step):
                                await _settled(step())
                            else:
                                yield step
                await _settled(follower.lost())
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _call(
        self,
        operation: Operation[T],
        subjects: Sequence[object],
        params: Mapping[str, object],
        content: Upload | None = None,
    ) -> T:
        return operation.read(await self._send(operation.call(subjects, params, content)))

    async def _authorize(self) -> Credential:
        async with self._renewing:
            if self._credential is None or self._credential.is_refused:
                assert self._get_token
                self._credential = Credential(await _settled(self._get_token()))
            return self._credential

    async def _send(self, call: Call, *, stream: bool = False) -> httpx.Response:
        if call.content is not None:
            call.content = await asyncio.to_thread(content_of, call.content)
        exchange = Exchange(self._settings, call)
        while True:
            credential = await self._authorize()
            try:
                response = await self._http.send(exchange.request(self._http, credential), stream=stream)
                if response.is_success:
                    return response
                await response.aread()
            except httpx.RequestError as error:
                await asyncio.sleep(exchange.wait_after(error, credential))
            else:
                await asyncio.sleep(exchange.wait_after(response, credential))


async def _chunks(response: httpx.Response) -> AsyncGenerator[bytes, None]:
    """Yields what arrives, and returns when the connection ends for any reason."""
    with suppress(httpx.RequestError):
        async for chunk in response.aiter_bytes():
            yield chunk


async def _settled(result: object) -> Any:
    return await result if inspect.isawaitable(result) else result

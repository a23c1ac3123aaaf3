"""One operation of the API: how a method's arguments become a request, and how its answer is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from re import findall
from typing import Any, Generic, TypeVar, cast

import httpx
from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from ._encoding import Upload, fields_of, name_of, with_json_names
from ._errors import KithApiError

T = TypeVar("T")
_ANY: TypeAdapter[Any] = TypeAdapter(Any)


class Options(TypedDict, total=False):
    timeout: float
    """Replaces the client's `timeout` for this call."""


@dataclass
class Call:
    """A request in the API's own names."""

    method: str
    path: str
    subjects: Mapping[str, object] = field(default_factory=dict)
    query: Mapping[str, object] | None = None
    body: object = None
    content: Upload | None = None
    if_match: int | None = None
    timeout: float | None = None


@dataclass
class Operation(Generic[T]):
    method: str
    path: str
    params: Any
    result: Any
    query: Sequence[str] = ()
    has_body: bool = False
    takes_client_id: bool = False

    def call(self, subjects: Sequence[object], params: Mapping[str, object], content: Upload | None) -> Call:
        if unknown := set(params) - set(fields_of(self.params)):
            known = ", ".join(fields_of(self.params))
            raise TypeError(f"{self.method.upper()} {self.path} takes no `{min(unknown)}`. It takes: {known}.")
        body = with_json_names(params, self.params)
        query = {name: body.pop(name, None) for name in self.query}
        if self.path == "/v1/files" and query.get("name") is None:
            query["name"] = name_of(content)
        if_match, timeout = body.pop("ifMatch", None), body.pop("timeout", None)
        named = dict(zip(findall(r"\{(\w+)\}", self.path), subjects, strict=True))
        return Call(self.method, self.path, named, query, body if self.has_body else None, content, if_match, timeout)

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self.result)

    def read(self, response: httpx.Response) -> T:
        if self.result is bytes:
            return cast(T, response.content)
        return parse(self._adapter, _json_text(response), response)


def _json_text(response: httpx.Response) -> bytes:
    return b"null" if response.status_code == 204 else response.content


def json_in(response: httpx.Response) -> Any:
    return parse(_ANY, _json_text(response), response)


def parse(adapter: TypeAdapter[T], text: bytes, response: httpx.Response) -> T:
    try:
        return adapter.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the body"
        problem = (
            "did not answer with JSON. Check that it is a Kith gateway, and read files with download()."
            if first["type"] == "json_invalid"
            else f"gave an answer that this client cannot read, at {place}: {first['msg']}."
        )
        raise KithApiError(response.status_code, "invalid_response", f"{response.url.path} {problem}") from error

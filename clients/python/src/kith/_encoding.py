"""Turns Python values into what goes in a request."""

import json
import os
import re
from collections.abc import AsyncIterable, Iterable, Mapping
from datetime import date, datetime, timezone
from functools import cache
from pathlib import Path
from types import UnionType
from typing import IO, Any, TypeAlias, Union, get_args, get_origin
from urllib.parse import quote, urlencode

from pydantic import BaseModel
from typing_extensions import Required, get_type_hints, is_typeddict

from ._model import camel

Content: TypeAlias = bytes | Iterable[bytes] | AsyncIterable[bytes]
Upload: TypeAlias = Content | bytearray | memoryview | os.PathLike[str] | IO[bytes]


@cache
def fields_of(shape: Any) -> dict[str, tuple[str, Any]]:
    """Gives the JSON name and the type of each key of a generated TypedDict."""
    fields = {}
    for key, hint in get_type_hints(shape, include_extras=True).items():
        origin: Any = get_origin(hint)
        hint = get_args(hint)[0] if origin is Required else hint
        hint, name = get_args(hint) if hasattr(hint, "__metadata__") else (hint, camel(key))
        fields[key] = (name, hint)
    return fields


def with_json_names(value: Any, hint: Any) -> Any:
    """Renames the keys that the API defines. The keys of a plain `dict`, such as `metadata`, are the user's own."""
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    inner = {get_origin(option): get_args(option)[-1] for option in options if get_origin(option) in (list, dict)}
    if isinstance(value, list | tuple) and list in inner:
        return [with_json_names(item, inner[list]) for item in value]
    if not isinstance(value, Mapping):
        return value
    fields = {key: field for option in options if is_typeddict(option) for key, field in fields_of(option).items()}
    fields |= {field[0]: field for field in fields.values()}
    renamed = {}
    for key, item in value.items():
        name, item_hint = fields.get(key, (key, inner.get(dict)))
        renamed[name] = with_json_names(item, item_hint)
    return renamed


def _plain(value: object) -> Any:
    if isinstance(value, datetime):
        if value.utcoffset() is None:
            raise ValueError(f"The time {value} has no time zone. Give it a `tzinfo`.")
        return value.astimezone(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")


def json_bytes(body: object) -> bytes:
    # A lone surrogate has no UTF-8 form, and `backslashreplace` writes it as JSON's own escape.
    text = json.dumps(body, default=_plain, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


def query_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(_plain(value) if isinstance(value, date) else value)


def target_of(path: str, subjects: Mapping[str, object], query: Mapping[str, object]) -> str:
    """Fills in a path's parameters, which may have either their JSON names or their Python names."""
    if not path.startswith("/"):
        raise ValueError(f'A path starts with "/", as in /v1/personas, and {path!r} does not.')
    given = {camel(name): value for name, value in subjects.items()}
    if unused := set(given) - set(re.findall(r"\{(\w+)\}", path)):
        raise TypeError(f"{path} has no parameter `{min(unused)}`.")

    def fill(match: re.Match[str]) -> str:
        value = given.get(match[1])
        # URL parsing removes these segments, so the request would go to another route.
        if value in (None, "", ".", ".."):
            raise ValueError(f'{path} needs `{match[1]}`, which cannot be empty, "." or "..".')
        return quote(query_text(value), safe="")

    search = urlencode({name: query_text(value) for name, value in query.items() if value is not None})
    return re.sub(r"\{(\w+)\}", fill, path) + (f"?{search}" if search else "")


def content_of(upload: Upload) -> Content:
    """Reads a file whole, so that it can be sent again. An iterator is left to be streamed."""
    if isinstance(upload, os.PathLike):
        return Path(upload).read_bytes()
    content: object = upload.read() if hasattr(upload, "read") else upload
    if isinstance(content, bytes | bytearray | memoryview):
        return bytes(content)
    if isinstance(content, str | Mapping) or not isinstance(content, Iterable | AsyncIterable):
        raise TypeError("An upload is bytes, a Path, a file opened in binary mode, or an iterator of bytes.")
    return content


def name_of(upload: Upload | None) -> str | None:
    name = upload if isinstance(upload, os.PathLike) else getattr(upload, "name", None)
    return Path(name).name if isinstance(name, str | os.PathLike) else None

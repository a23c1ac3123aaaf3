from collections.abc import Iterable
from typing import Any, Protocol

import standardwebhooks

from ._errors import WebhookVerificationError
from ._generated.models import ActionRequest, Event
from ._stream import event_adapter


class Headers(Protocol):
    """A dict, or the headers of FastAPI, Flask, Django, aiohttp or `http.server`."""

    def items(self) -> Iterable[tuple[str, Any]]: ...


def _verify(body: str | bytes, headers: Headers, secret: str) -> Any:
    if not isinstance(body, str | bytes | bytearray | memoryview):
        raise TypeError("Give the raw body as text or bytes. Parsed JSON no longer matches its signature.")
    try:
        webhook = standardwebhooks.Webhook(secret.strip())
    except Exception as error:
        raise ValueError("Give the endpoint's secret, which starts with whsec_.") from error
    values: dict[str, list[str]] = {}
    for name, value in headers.items():
        values.setdefault(name.lower(), []).extend(value if isinstance(value, list) else [value or ""])
    try:
        return webhook.verify(body, {name: " ".join(map(str, parts)) for name, parts in values.items()})
    except (standardwebhooks.WebhookVerificationError, ValueError) as error:
        raise WebhookVerificationError(f"The webhook cannot be verified: {error}") from error


def verify_webhook(body: str | bytes, headers: Headers, secret: str) -> Event:
    """Checks a webhook's signature and age, and gives its event. `body` must be the request's own bytes or text."""
    content = _verify(body, headers, secret)
    if "events" in content:
        raise TypeError("This endpoint is batched. Use verify_webhook_events.")
    return event_adapter().validate_python(content)


def verify_webhook_events(body: str | bytes, headers: Headers, secret: str) -> list[Event]:
    """Checks a webhook as `verify_webhook` does, and gives its events in order, whether or not they are a batch."""
    content = _verify(body, headers, secret)
    return [event_adapter().validate_python(event) for event in content.get("events", [content])]


def verify_action_call(body: str | bytes, headers: Headers, secret: str) -> ActionRequest:
    """Checks the request that an action's URL gets, as `verify_webhook` does, and gives the call."""
    return ActionRequest.model_validate(_verify(body, headers, secret))

"""Which requests may be sent twice, and how long to wait between tries. The TypeScript client has the same rules."""

import random
import uuid
from collections.abc import Mapping

from ._encoding import query_text
from ._errors import KithApiError
from ._generated import operations
from ._operation import Call, Operation

# These routes give their first answer again for a repeated `clientId`.
TAKES_CLIENT_ID = {one.path for one in vars(operations).values() if isinstance(one, Operation) and one.takes_client_id}
REPEATABLE_POSTS = {
    "/v1/conversations",
    "/v1/tokens",
    "/v1/personas/{id}/calendar/refresh",
    "/v1/users/{userId}/calendar/refresh",
    "/v1/conversations/{id}/sleep",
    "/v1/rooms/{id}/sleep",
    "/v1/messages/{id}/feedback",
    "/v1/conversations/{id}/read",
    "/v1/rooms/{id}/read",
}
# If the gateway asks for a longer wait, the caller gets the error at once.
LONGEST_WAIT = 10.0


def _with_client_id(item: object) -> object:
    if not isinstance(item, Mapping) or item.get("clientId") is not None:
        return item
    return {**item, "clientId": uuid.uuid4().hex}


def with_client_ids(call: Call) -> tuple[object, bool]:
    """Gives the body with client ids where they make it safe to send twice, and whether it may be repeated."""
    body = call.body
    if call.method.lower() != "post" or call.path in REPEATABLE_POSTS:
        return body, True
    if call.path in TAKES_CLIENT_ID and isinstance(body, Mapping | None):
        return _with_client_id(body or {}), True
    if call.path.endswith("/history") and isinstance(body, Mapping) and isinstance(body.get("messages"), list):
        return {**body, "messages": [_with_client_id(message) for message in body["messages"]]}, True
    return body, False


def is_conditional(call: Call) -> bool:
    """Tells whether a second try would be refused because of the first, which would look like someone else's change."""
    return call.if_match is not None or query_text((call.query or {}).get("replace")) == "false"


def retry_wait(error: KithApiError, *, safe: bool, retries: int) -> float | None:
    """Gives the seconds before a retry, or None for no retry. A 429 changed nothing, so it is always safe."""
    if error.status != 429 and not (safe and error.status in (0, 408, 500, 502, 503, 504)):
        return None
    asked = error.retry_after or 0
    if asked > LONGEST_WAIT:
        return None
    return max(asked, min(LONGEST_WAIT, 0.25 * 2.0 ** min(retries, 10)) * random.uniform(0.75, 1.25))

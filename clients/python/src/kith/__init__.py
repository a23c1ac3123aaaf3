"""A client for Kith's HTTP API. Answers are in `kith.models`, and the types of arguments in `kith.params`."""

from . import models, params
from ._async_client import AsyncKith
from ._client import Kith
from ._errors import KithApiError, WebhookVerificationError
from ._generated import __version__
from ._webhooks import verify_action_call, verify_webhook, verify_webhook_events

__all__ = [
    "AsyncKith",
    "Kith",
    "KithApiError",
    "WebhookVerificationError",
    "__version__",
    "models",
    "params",
    "verify_action_call",
    "verify_webhook",
    "verify_webhook_events",
]

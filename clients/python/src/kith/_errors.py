import time
from collections.abc import Sequence
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from pydantic import ValidationError

from ._generated.models import Problem, ProblemErrorsItem


class KithApiError(Exception):
    """An error response from the gateway. Its `status` is 0 if the gateway could not be reached."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        errors: Sequence[ProblemErrorsItem] = (),
        retry_after: float | None = None,
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.errors = list(errors)
        self.retry_after = retry_after
        """The seconds that the gateway asked to wait."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets the error be pickled, as task queues and process pools do."""
        return type(self), (self.status, self.code, self.detail, self.errors, self.retry_after)


class WebhookVerificationError(Exception):
    """The request is not from your Kith, was changed on the way, or is more than five minutes old."""


def _retry_after(header: str) -> float | None:
    try:
        seconds = int(header) if header.isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return seconds if seconds >= 0 else None


def error_from(response: httpx.Response, url: str) -> KithApiError:
    """Turns an error response into an error. A response from a proxy has no problem document, and gets `http_error`."""
    status, retry_after = response.status_code, _retry_after(response.headers.get("retry-after", ""))
    try:
        problem = Problem.model_validate_json(response.content)
    except ValidationError:
        return KithApiError(status, "http_error", f"{url} answered {status}.", retry_after=retry_after)
    return KithApiError(status, problem.code, problem.detail, problem.errors or [], retry_after)


def no_answer(error: httpx.RequestError, url: str, timeout: float) -> KithApiError:
    if isinstance(error, httpx.TimeoutException):
        return KithApiError(0, "timeout", f"Kith at {url} did not answer within {timeout:g} s.")
    return KithApiError(0, "unreachable", f"Cannot reach Kith at {url}. Check that it is running.")

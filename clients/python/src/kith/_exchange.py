"""The decisions of one request and its retries. It does no network I/O, so both clients share it."""

from dataclasses import dataclass

import httpx

from ._encoding import Content, content_of, json_bytes, target_of
from ._errors import KithApiError, error_from, no_answer
from ._operation import Call
from ._retries import is_conditional, retry_wait, with_client_ids


class Credential:
    """A key or a token. Requests that are refused together hold the same object, and so share one new token."""

    def __init__(self, key: str) -> None:
        if not isinstance(key, str) or not key.strip() or not (key.strip().isascii() and key.strip().isprintable()):
            raise ValueError("A key or a token is one line of ASCII text, and is not empty.")
        self.header = f"Bearer {key.strip()}"
        self.is_refused = False


@dataclass
class Settings:
    url: str
    retries: int
    timeout: float
    can_renew: bool

    def __post_init__(self) -> None:
        if not isinstance(self.url, str) or not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("Kith needs the `url` of a gateway, such as http://localhost:4300.")
        self.url = self.url.rstrip("/")


def first_credential(api_key: str | None, settings: Settings) -> Credential | None:
    if api_key is None and not settings.can_renew:
        raise TypeError("Kith needs `api_key` or `get_token`.")
    return None if api_key is None else Credential(api_key)


class Exchange:
    def __init__(self, settings: Settings, call: Call) -> None:
        self._settings = settings
        self._method = call.method.upper()
        self._url = settings.url + target_of(call.path, call.subjects, call.query or {})
        self._timeout = settings.timeout if call.timeout is None else call.timeout
        self._headers = {} if call.if_match is None else {"if-match": f'"{call.if_match}"'}
        body, repeatable = with_client_ids(call)
        self._safe = repeatable and not is_conditional(call)
        self._content: Content | None = None
        if call.content is not None:
            self._content, self._headers["content-type"] = content_of(call.content), "application/octet-stream"
        elif body is not None:
            self._content, self._headers["content-type"] = json_bytes(body), "application/json"
        self._retries = 0
        self._has_renewed = False

    def request(self, http: httpx.Client | httpx.AsyncClient, credential: Credential) -> httpx.Request:
        headers = {**self._headers, "authorization": credential.header}
        return http.build_request(
            self._method, self._url, content=self._content, headers=headers, timeout=self._timeout
        )

    def wait_after(self, failure: httpx.Response | httpx.RequestError, credential: Credential) -> float:
        """Gives the seconds to wait before the next try, or raises `KithApiError` if there is to be none."""
        if isinstance(failure, httpx.Response):
            error, cause = error_from(failure, self._settings.url), None
        else:
            error, cause = no_answer(failure, self._settings.url, self._timeout), failure
        if error.status == 401 and self._settings.can_renew:
            credential.is_refused = True
        wait = self._wait(error)
        if wait is None:
            raise error from cause
        return wait

    def _wait(self, error: KithApiError) -> float | None:
        # An iterator can be read only once.
        if not isinstance(self._content, bytes | None):
            return None
        if error.status == 401 and self._settings.can_renew and not self._has_renewed:
            self._has_renewed = True
            return 0
        if self._retries >= self._settings.retries:
            return None
        self._retries += 1
        return retry_wait(error, safe=self._safe, retries=self._retries - 1)

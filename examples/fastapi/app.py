"""A back end for one Kith persona. docs/python.md says how to run it."""

import os
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Body, Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.middleware.sessions import SessionMiddleware

from kith import AsyncKith, KithApiError, WebhookVerificationError, verify_action_call, verify_webhook
from kith.models import ActionRequestData, MessageSentEvent

PERSONA = os.environ.get("KITH_PERSONA", "mina")
# Kith calls this app at this address.
APP_URL = os.environ.get("APP_URL", "http://127.0.0.1:8000")

kith = AsyncKith(os.environ.get("KITH_URL", "http://127.0.0.1:4300"), api_key=os.environ["KITH_API_KEY"])

# Keep these in your database, and write each in the transaction that does the work.
seen_events: set[str] = set()
replies: dict[str, list[str]] = defaultdict(list)
answers: dict[str, tuple[int, str]] = {}


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    """Registers the webhook and the action while the app runs. A real app does so once, and stores their secrets."""
    async with kith:
        action = await kith.put_action(
            PERSONA,
            "book_table",
            description="Books a table at the restaurant.",
            parameters={"type": "object", "properties": {"people": {"type": "integer"}}, "required": ["people"]},
            url=f"{APP_URL}/kith/book-table",
        )
        webhook = await kith.create_webhook(
            url=f"{APP_URL}/kith/events", events=["message.sent"], persona_ids=[PERSONA]
        )
        app.state.action_secret, app.state.webhook_secret = action.secret, webhook.secret
        yield
        await kith.delete_webhook(webhook.id)
        await kith.delete_action(PERSONA, "book_table")


app = FastAPI(lifespan=lifespan)
app.add_middleware(SessionMiddleware, secret_key=os.environ.get("SESSION_SECRET") or secrets.token_hex())


async def current_user(request: Request) -> str:
    """Makes each visitor a guest, in a signed cookie. Put your own sign-in here."""
    return str(request.session.setdefault("user", f"guest-{secrets.token_hex(8)}"))


User = Annotated[str, Depends(current_user)]


@app.post("/messages", status_code=202)
async def post_message(user: User, text: Annotated[str, Body(embed=True)]) -> dict[str, str]:
    receipt = await kith.send_message(persona_id=PERSONA, user_id=user, text=text)
    return {"id": receipt.id}


@app.get("/replies")
async def list_replies(user: User) -> list[str]:
    return replies.get(user, [])


@app.get("/kith-token")
async def widget_token(user: User, response: Response) -> dict[str, str]:
    """Serves the widget's `token-url`. The token reaches only this user's chat with the persona."""
    conversation = await kith.open_conversation(persona_id=PERSONA, user_id=user)
    token = await kith.create_token(user_id=user, conversation_id=conversation.id)
    response.headers["cache-control"] = "no-store"
    return {"token": token.token}


@app.post("/kith/events", status_code=204)
async def receive_event(request: Request) -> None:
    event = verify_webhook(await request.body(), request.headers, app.state.webhook_secret)
    if event.id in seen_events:
        return
    seen_events.add(event.id)
    if isinstance(event, MessageSentEvent):
        replies[event.data.user_id].append(event.data.text)


def book(call: ActionRequestData) -> tuple[int, str]:
    if not 1 <= call.arguments["people"] <= 8:
        return 422, "Our tables seat one to eight."
    return 200, f"Table {len(answers) + 1} is booked."


@app.post("/kith/book-table")
async def book_table(request: Request) -> Response:
    call = verify_action_call(await request.body(), request.headers, app.state.action_secret)
    if call.id not in answers:
        answers[call.id] = book(call.data)
    status, text = answers[call.id]
    return PlainTextResponse(text, status)


@app.exception_handler(WebhookVerificationError)
async def refuse_unsigned(_request: Request, _error: WebhookVerificationError) -> Response:
    return Response(status_code=401)


@app.exception_handler(KithApiError)
async def explain_refusal(_request: Request, error: KithApiError) -> Response:
    """Passes on what the visitor can mend, such as a message that is too long."""
    if error.status in (400, 413, 422, 429):
        return JSONResponse({"detail": error.detail}, error.status)
    return JSONResponse({"detail": "The chat is unavailable.", "code": error.code}, 502)

import json
from datetime import datetime, timezone

import pytest
import standardwebhooks
from conftest import ROOT

from kith import WebhookVerificationError, verify_webhook, verify_webhook_events

VECTORS = json.loads((ROOT / "packages/client/src/signature-vectors.json").read_bytes())


class Frozen(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.fromtimestamp(VECTORS["now"], tz)


@pytest.mark.parametrize("case", VECTORS["cases"], ids=lambda case: case["name"])
def test_signature_vector(case, monkeypatch):
    monkeypatch.setattr("standardwebhooks.webhooks.datetime", Frozen)
    for body in [case["body"], case["body"].encode()]:
        if case["valid"]:
            assert verify_webhook(body, case["headers"], VECTORS["secret"]).data == json.loads(body)["data"]
        else:
            with pytest.raises(WebhookVerificationError):
                verify_webhook(body, case["headers"], VECTORS["secret"])


def test_a_batch_gives_its_events_in_order_and_is_never_taken_for_one_event():
    def signed(content):
        body, now = json.dumps(content), datetime.now(timezone.utc)
        signature = standardwebhooks.Webhook(VECTORS["secret"]).sign(content["id"], now, body)
        headers = {"webhook-id": content["id"], "webhook-timestamp": int(now.timestamp())}
        return body, {**headers, "webhook-signature": signature}, VECTORS["secret"]

    unknown = json.loads(VECTORS["cases"][0]["body"])
    known = {**unknown, "id": "evt_0", "type": "webhook.test", "data": {"webhookId": "wh_1"}}
    batch = signed({"id": "bat_1", "events": [unknown, known]})
    first, second = verify_webhook_events(*batch)
    assert (first.id, second.data.webhook_id) == (unknown["id"], "wh_1")
    assert verify_webhook_events(*signed(known)) == [second]
    with pytest.raises(TypeError, match="verify_webhook_events"):
        verify_webhook(*batch)


def test_a_callers_mistake_is_not_taken_for_a_forgery():
    with pytest.raises(TypeError, match="raw body"):
        verify_webhook({}, {}, VECTORS["secret"])
    for secret in [None, "", "whsec_"]:
        with pytest.raises(ValueError, match="secret"):
            verify_webhook(b"{}", {}, secret)

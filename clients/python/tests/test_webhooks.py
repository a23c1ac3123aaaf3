import json
from datetime import datetime

import pytest
from conftest import ROOT

from kith import WebhookVerificationError, verify_webhook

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


def test_a_callers_mistake_is_not_taken_for_a_forgery():
    with pytest.raises(TypeError, match="raw body"):
        verify_webhook({}, {}, VECTORS["secret"])
    for secret in [None, "", "whsec_"]:
        with pytest.raises(ValueError, match="secret"):
            verify_webhook(b"{}", {}, secret)

"""Writes `src/kith/_generated` from the gateway's OpenAPI document."""

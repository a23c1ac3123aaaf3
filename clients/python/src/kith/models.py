"""What Kith answers with, as pydantic models."""

from ._generated.models import *  # noqa: F403

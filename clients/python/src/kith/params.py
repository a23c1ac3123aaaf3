"""The keyword arguments of each method, as TypedDicts."""

from ._generated.params import *  # noqa: F403

"""What the generated models are built on."""

from datetime import datetime
from typing import Any, Generic, TypeVar, get_args

from pydantic import BaseModel, ConfigDict
from pydantic_core import core_schema

T = TypeVar("T")


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


class Model(BaseModel):
    """An answer from Kith. Fields that a later release adds are kept in `model_extra`, under their JSON names."""

    # `defer_build` would speed up the import, but in pydantic 2.11 a thread can then get a half-built model.
    model_config = ConfigDict(alias_generator=camel, populate_by_name=True, extra="allow", protected_namespaces=())


class Page(Model, Generic[T]):
    data: list[T]
    next_cursor: str | None = None

    def is_last(self, cursor: object) -> bool:
        """Tells whether this page, read at `cursor`, ends its list. The event log ends where its cursor stays put."""
        return not self.next_cursor or self.next_cursor == cursor


class UnknownEvent(Model):
    """An event of a type that a later release has added."""

    id: str
    type: str
    timestamp: datetime
    data: dict[str, Any]


class ByType:
    """Marks a union of events, whose `type` picks the class. A type that is not known gives an `UnknownEvent`."""

    @staticmethod
    def __get_pydantic_core_schema__(union: Any, _handler: object) -> core_schema.CoreSchema:
        classes: dict[str, type[Model]] = {
            tag: member for member in get_args(union) for tag in get_args(member.model_fields["type"].annotation)
        }

        def validate(value: object) -> Model:
            tag = value.get("type") if isinstance(value, dict) else getattr(value, "type", None)
            return classes.get(str(tag), UnknownEvent).model_validate(value)

        return core_schema.no_info_plain_validator_function(validate)

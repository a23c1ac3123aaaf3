"""Turns JSON schemas into Python types: pydantic models for answers, and TypedDicts for requests.

An object without a name is named after its place, such as `PersonaHints`, so that a new route renames nothing.
"""

import json
import keyword
import re
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]

PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
TIMES = {"date-time": "dt.datetime", "date": "dt.date"}
# A field with one of these names would hide a type or a method of its model.
RESERVED = {*PLAIN.values(), "list", "dict", "dt", "self", *dir(BaseModel)}


def snake(name: str) -> str:
    plain = re.sub(r"\W", "_", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name)).lower()
    return f"{plain}_" if keyword.iskeyword(plain) or plain in RESERVED else plain


def pascal(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]", name))


def docstring(text: str) -> str:
    return f'""{json.dumps(text, ensure_ascii=False)}""'


def is_regular(name: str) -> bool:
    """Tells whether the client's `camel` gives this name back from its Python form."""
    first, *rest = snake(name).split("_")
    return first + "".join(word.capitalize() for word in rest) == name


class Types:
    """Collects the definitions of one module, each after those that it refers to."""

    def __init__(self, components: dict[str, Schema], *, requests: bool) -> None:
        self.components = components
        self.requests = requests
        self.definitions: dict[str, str] = {}
        self._by_shape: dict[str, str] = {}
        self._unfinished: set[str] = set()

    def component(self, name: str) -> str:
        if name not in self.definitions and name not in self._unfinished:
            self._unfinished.add(name)
            hint = self.hint(self.components[name], name)
            self._unfinished.remove(name)
            if hint != name:
                self.definitions[name] = f"{name}: TypeAlias = {hint}"
        return name

    def named(self, hint: str, name: str) -> str:
        """Gives a name to an annotation that is more than one word."""
        if hint.isidentifier():
            return hint
        self.definitions[name] = f"{name}: TypeAlias = {hint}"
        return name

    def hint(self, schema: Schema, name: str) -> str:
        """Gives the annotation for a schema, and defines the classes that it needs."""
        if "$ref" in schema:
            return self.component(schema["$ref"].split("/")[-1])
        if "allOf" in schema:
            return self._intersection(schema["allOf"], name)
        if members := schema.get("oneOf") or schema.get("anyOf"):
            return self._union(members, name, schema.get("discriminator", {}).get("propertyName"))
        kinds = schema.get("type")
        if kinds is None:
            return "Any"
        return " | ".join(self._single(kind, schema, name) for kind in ([kinds] if isinstance(kinds, str) else kinds))

    def _resolve(self, schema: Schema) -> Schema:
        return self.components[schema["$ref"].split("/")[-1]] if "$ref" in schema else schema

    def _intersection(self, members: list[Schema], name: str) -> str:
        parts = [self._resolve(member) for member in members]
        if "discriminator" in parts[0]:
            # Events with further fields, as flags are, have components of their own.
            wanted = {"type", "data", *(key for part in parts[1:] for key in part["properties"])}
            found = [key for key, one in self.components.items() if wanted <= set(one.get("properties", {}))]
            return self._union([{"$ref": key} for key in found], name, parts[0]["discriminator"]["propertyName"])
        properties = {key: value for part in parts for key, value in part["properties"].items()}
        required = [key for part in parts for key in part.get("required", [])]
        return self.define({"properties": properties, "required": required}, name)

    def _union(self, members: list[Schema], name: str, discriminator: str | None) -> str:
        several = sum("properties" in member for member in members) > 1
        hints = [self.hint(member, self._member_name(member, name) if several else name) for member in members]
        union = " | ".join(dict.fromkeys(hints))
        are_events = discriminator == "type" and all("data" in self._resolve(one)["properties"] for one in members)
        return f"Annotated[{union} | UnknownEvent, ByType]" if are_events and not self.requests else union

    def _member_name(self, member: Schema, union: str) -> str:
        """Names one of a union's objects after the component that it extends, so that their order renames nothing."""
        parent = self._parent(member, union) if "properties" in member else None
        return union + (parent or "")

    def _single(self, kind: str, schema: Schema, name: str) -> str:
        if kind == "array":
            item = self.hint(schema.get("items", {}), f"{name}Item")
            return f"list[{item}]"
        if kind == "object":
            values = schema.get("additionalProperties")
            if "properties" in schema and (schema["properties"] or not isinstance(values, dict)):
                return self.define(schema, name)
            return f"dict[str, {self.hint(values, f'{name}Value') if isinstance(values, dict) else 'Any'}]"
        if kind == "string" and "enum" in schema:
            values = [json.dumps(value) for value in schema["enum"] if value is not None]
            is_closed = self.requests or name.endswith("Type") and len(values) == 1 and self._is_tag(schema)
            return f"Literal[{', '.join(values)}]" + ("" if is_closed else " | str")
        if kind == "string" and schema.get("format") in TIMES:
            return TIMES[schema["format"]] + (" | str" if self.requests else "")
        return PLAIN[kind]

    def _is_tag(self, schema: Schema) -> bool:
        """Tells whether this is the `type` of an event, which is the one enum that cannot gain a value."""
        shapes = (component.get("properties", {}) for component in self.components.values())
        return any("data" in shape and shape.get("type") is schema for shape in shapes)

    def _forward(self, hint: str) -> str:
        """Quotes an annotation that names a class which is still being defined, as one that contains itself does."""
        return json.dumps(hint) if self._unfinished & set(re.findall(r'(?<!")\b\w+', hint)) else hint

    def _field(self, key: str, schema: Schema, owner: str, required: bool) -> str:
        hint = self.hint(schema, owner + pascal(key))
        if self.requests:
            hint = self._forward(hint if is_regular(key) else f'Annotated[{hint}, "{key}"]')
            # The client makes up a `clientId` that is left out.
            line = f"Required[{hint}]" if required and key != "clientId" else hint
        else:
            line = self._forward(hint if required or hint.endswith("| None") else f"{hint} | None")
            if not is_regular(key):
                line += f' = Field({"" if required else "default=None, "}alias="{key}")'
            elif not required:
                line += " = None"
        about = f"\n    {docstring(schema['description'])}" if "description" in schema else ""
        return f"    {snake(key)}: {line}{about}"

    def _parent(self, schema: Schema, name: str) -> str | None:
        """Finds the largest component that an answer extends, such as `Webhook` for one with its secret."""

        def is_extended(parent: Schema) -> bool:
            fields = parent.get("properties", {})
            same = all(schema["properties"].get(key) == value for key, value in fields.items())
            return len(fields) > 3 and same and set(parent.get("required", [])) == required & set(fields)

        if self.requests or name in self.components:
            return None
        required = set(schema.get("required", []))
        found = [key for key, parent in self.components.items() if is_extended(parent)]
        return max(found, key=lambda key: len(self.components[key]["properties"]), default=None)

    def define(self, schema: Schema, name: str, base: str | None = None) -> str:
        """Defines a class. If one of the same shape exists, the name becomes an alias of it."""
        parent = self._parent(schema, name)
        inherited = self.components[self.component(parent)]["properties"] if parent else {}
        required = schema.get("required", [])
        own = {key: value for key, value in schema["properties"].items() if key not in inherited}
        fields = [self._field(key, value, name, key in required) for key, value in own.items()]
        if name in self.definitions:
            raise ValueError(f"Two schemas would be named {name}. Give one of them an `id` in the contracts.")
        first = self._by_shape.setdefault(json.dumps([base, schema["properties"], required]), name)
        bases = f"{base or 'TypedDict'}, total=False" if self.requests else parent or "Model"
        if first == name or name in self.components:
            self.definitions[name] = "\n".join([f"class {name}({bases}):", *(fields or ["    pass"])])
        else:
            self.definitions[name] = f"{name}: TypeAlias = {first}"
        return name

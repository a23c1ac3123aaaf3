"""Turns an OpenAPI operation into a row of the table of operations, and into a method of each client."""

import json
import re
from dataclasses import dataclass

from .schemas import Schema, Types, docstring, pascal, snake


@dataclass
class Rendered:
    row: str
    method: str
    async_method: str


def _is_file(content: Schema) -> bool:
    return content["schema"].get("format") == "binary"


def _result(operation: Schema, name: str, models: Types) -> str:
    hints = []
    for status, response in operation["responses"].items():
        if not status.startswith("2"):
            continue
        content = response.get("content", {})
        answer = content.get("application/json")
        if answer is None or _is_file(answer):
            hints.append("bytes" if content else "None")
            continue
        fields = answer["schema"].get("properties", {})
        if set(fields) <= {"data", "nextCursor"} and fields.get("data", {}).get("type") == "array":
            item = models.hint(fields["data"]["items"], f"{name}Item")
            hints.append(f"Page[{models.named(item, f'{name}Item')}]")
        else:
            hints.append(models.hint(answer["schema"], f"{name}Result{status if hints else ''}"))
    hint = " | ".join(hints)
    if not re.fullmatch(r"(Page\[\w+\]|\w+)( \| \w+)?", hint):
        hint = models.named(hint, f"{name}Result")
    return re.sub(r"\b(?!None\b)([A-Z]\w*)", r"m.\1", hint)


def arguments_of(operation: Schema, body: Schema | None) -> tuple[Schema, list[str]]:
    """Gives the schema of a method's keyword arguments, and the names of those that go in the query."""
    if body is not None and "properties" not in body:
        raise ValueError(f"The body of {operation['operationId']} is not one object, so it has no keyword arguments.")
    properties = dict(body["properties"]) if body else {}
    required = list(body.get("required", [])) if body else []
    answers = operation["responses"].get("200", {}).get("content", {}).values()
    has_two_formats = len({_is_file(answer) for answer in answers}) == 2
    query = []
    for parameter in operation.get("parameters", []):
        key = parameter["name"]
        if key == "If-Match":
            properties["ifMatch"] = {"type": "integer", "description": "The `version` that the change is based on."}
        # Where `format` chooses between JSON and a file, the file is for `download`.
        elif parameter["in"] == "query" and not (has_two_formats and key == "format"):
            if key in properties:
                raise ValueError(f"{operation['operationId']} has `{key}` in both its query and its body.")
            query.append(key)
            properties[key] = parameter["schema"]
            required += [key] if parameter.get("required") else []
    return {"properties": properties, "required": required}, query


def render(verb: str, path: str, operation: Schema, models: Types, params: Types) -> Rendered:
    name, method = pascal(operation["operationId"]), snake(operation["operationId"])
    content = operation.get("requestBody", {}).get("content", {})
    body = content.get("application/json", {}).get("schema")
    if body and "$ref" in body:
        body = params.components[body["$ref"].split("/")[-1]]
    arguments, query = arguments_of(operation, body)
    keywords = f"p.{params.define(arguments, name, 'Options') if arguments['properties'] else 'Options'}"
    result = _result(operation, name, models)

    row = [json.dumps(verb), json.dumps(path), keywords, result]
    row += [f"query={json.dumps(query)}"] if query else []
    row += ["has_body=True"] if body else []
    row += ["takes_client_id=True"] if body and verb == "post" and "clientId" in body["properties"] else []

    subjects = [snake(key) for key in re.findall(r"\{(\w+)\}", path)]
    is_upload = bool(content) and not body
    declared = [f"{key}: {'int | str' if key == 'version' else 'str'}" for key in subjects]
    declared += ["content: Upload"] if is_upload else []
    declared += ["/"] if set(subjects) & {snake(key) for key in arguments["properties"]} else []
    signature = f"{method}({', '.join(['self', *declared])}, **params: Unpack[{keywords}]) -> {result}"
    about = docstring(f"{operation['summary'].rstrip('.')}. `{verb.upper()} {path}`")
    call = f"self._call(o.{method}, [{', '.join(subjects)}], params{', content' if is_upload else ''})"
    return Rendered(
        row=f"{method}: Operation[{result}] = Operation({', '.join(row)})",
        method=f"    def {signature}:\n        {about}\n        return {call}",
        async_method=f"    async def {signature}:\n        {about}\n        return await {call}",
    )

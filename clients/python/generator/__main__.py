"""Writes the generated files. With `--check`, it fails if they are not current, and writes nothing."""

import json
import subprocess
import sys
from pathlib import Path

from .operations import arguments_of, render
from .schemas import Schema, Types

CLIENT = Path(__file__).resolve().parents[1]
HEADER = "# Generated from the OpenAPI document by `.ci/python generate`. Do not edit.\n"

MODELS = """# ruff: noqa: F401
import datetime as dt
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from .._model import ByType, Model as Model, Page as Page, UnknownEvent as UnknownEvent"""

PARAMS = """# ruff: noqa: F401
import datetime as dt
from typing import Annotated, Any, Literal, TypeAlias

from typing_extensions import Required, TypedDict

from .._operation import Options as Options"""

OPERATIONS = """from .._operation import Operation
from . import models as m, params as p
"""

METHODS = """from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TypeVar

from typing_extensions import Unpack

from .._encoding import Upload
from .._operation import Operation
from . import models as m, operations as o, params as p

T = TypeVar("T")"""

CALL = (
    "_call(self, operation: Operation[T], subjects: Sequence[object], params: Mapping[str, object], "
    "content: Upload | None = None) -> T: ..."
)


def read_document() -> Schema:
    script = (
        "import { openApiDocument } from './apps/gateway/src/openapi.ts';console.log(JSON.stringify(openApiDocument()))"
    )
    command = ["node", "--import", "tsx", "--input-type=module", "--eval", script]
    return json.loads(subprocess.check_output(command, cwd=CLIENT.parents[1]))


def generate(document: Schema) -> dict[str, str]:
    components = document["components"]["schemas"]
    models, params = Types(components, requests=False), Types(components, requests=True)
    # Events go last, so that a shape which they share with a resource is named after the resource.
    for name in sorted(components, key=lambda name: "Event" in name):
        models.component(name)
    operations = [
        render(verb, path, operation, models, params)
        for path, verbs in document["paths"].items()
        for verb, operation in verbs.items()
        if operation["operationId"] != "streamEvents"
    ]
    stream = document["paths"]["/v1/events/stream"]["get"]
    params.define(arguments_of(stream, None)[0], "StreamEvents", "Options")
    methods = [
        METHODS,
        f"class Methods(ABC):\n    @abstractmethod\n    def {CALL}",
        *(operation.method for operation in operations),
        f"class AsyncMethods(ABC):\n    @abstractmethod\n    async def {CALL}",
        *(operation.async_method for operation in operations),
    ]
    # The document has its version only once it is bundled.
    version = json.loads((CLIENT.parents[1] / "package.json").read_bytes())["version"]
    files = {
        "__init__.py": f'__version__ = "{version}"',
        "models.py": "\n\n".join([MODELS, *models.definitions.values()]),
        "params.py": "\n\n".join([PARAMS, *params.definitions.values()]),
        "operations.py": "\n".join([OPERATIONS, *(operation.row for operation in operations)]),
        "methods.py": "\n\n".join(methods),
    }
    return {name: f"{HEADER}{text}\n" for name, text in files.items()}


def main() -> None:
    for name, text in generate(read_document()).items():
        file = CLIENT / "src/kith/_generated" / name
        if "--check" not in sys.argv:
            file.write_bytes(text.encode())
        elif not file.exists() or file.read_bytes() != text.encode():
            sys.exit(f"{file} does not match the OpenAPI document. Run: .ci/python generate")


if __name__ == "__main__":
    main()

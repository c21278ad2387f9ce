"""Prints the JSON Schema from which the extension's types are generated."""

import importlib
import json
import pkgutil
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from tabhand import protocol
from tabhand.protocol.base import Wire


class _UntitledFields(GenerateJsonSchema):
    """A titled field would become a TypeScript alias of its own."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tuple_schema(self, schema: Any) -> dict[str, Any]:
        # The generator reads tuples in the older draft's spelling only.
        result = super().tuple_schema(schema)
        result["items"] = result.pop("prefixItems", result.get("items"))
        return result


def wire_schema() -> dict[str, Any]:
    models = {
        model.__name__: model
        for module in pkgutil.iter_modules(protocol.__path__)
        for model in vars(importlib.import_module(f"{protocol.__name__}.{module.name}")).values()
        if isinstance(model, type) and issubclass(model, Wire) and model is not Wire
    }
    _, schema = models_json_schema(
        [(model, "validation") for model in models.values()], schema_generator=_UntitledFields
    )
    return {"title": "Protocol", "anyOf": [{"$ref": f"#/$defs/{name}"} for name in sorted(models)], **schema}


if __name__ == "__main__":
    print(json.dumps(wire_schema()))

"""The OpenAPI document, made from the routes' pydantic models."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, create_model
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from blocks.envelope.shapes import Envelope
from bot.web.api.messages import RunRequest, ServiceHealth
from bot.web.api.routes import LARGEST_BODY, PREFIX, Route
from bot.web.api.status_routes import release

Json = dict[str, Any]
References = Mapping[tuple[Any, JsonSchemaMode], Json]

_ERRORS = {
    400: "The request is malformed.",
    401: "The token is missing or wrong.",
    404: "There is no such incident or run.",
    413: f"The body is over {LARGEST_BODY:,} bytes.",
    500: "ARIA failed; its log has the reason.",
    502: "An upstream refused ARIA's credentials.",
    503: "An upstream is unreachable or not configured.",
}


class ErrorEnvelope(Envelope):
    status: Literal["error"]
    data: None
    error: str


def document(routes: Sequence[Route]) -> Json:
    replies: list[type[BaseModel]] = [ErrorEnvelope, *dict.fromkeys(map(_reply_of, routes))]
    wanted: list[tuple[type[BaseModel], JsonSchemaMode]] = [(model, "serialization") for model in replies]
    references, schemas = models_json_schema(
        [*wanted, (RunRequest, "validation")], ref_template="#/components/schemas/{model}"
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "ARIA", "version": release(), "description": f"Bodies may be {LARGEST_BODY:,} bytes."},
        "paths": {PREFIX + route.path: {route.method.lower(): _operation(route, references)} for route in routes},
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer", "description": "ARIA_API_TOKEN"}},
        },
    }


def _reply_of(route: Route) -> type[BaseModel]:
    return _enveloped(route.reply) if route.method == "POST" else route.reply


@cache
def _enveloped(data: type[BaseModel]) -> type[BaseModel]:
    return create_model(f"{data.__name__}Envelope", __base__=Envelope, status=Literal["success"], data=data, error=None)


def _operation(route: Route, references: References) -> Json:
    def response(description: str, model: type[BaseModel]) -> Json:
        return {"description": description, "content": _as_json(references[model, "serialization"])}

    codes = list(_ERRORS) if route.method == "POST" else [500] if route.is_open else [400, 401, 404, 500]
    responses = {"200": response("Done.", _reply_of(route))}
    responses |= {str(code): response(_ERRORS[code], ErrorEnvelope) for code in codes}
    if route.reply is ServiceHealth:
        responses["503"] = response("The Slack socket has gone deaf, or the poller has stalled.", ServiceHealth)
    operation = {
        "operationId": route.path.strip("/").replace("/", "_").replace("{run_id}", "one"),
        "summary": route.summary,
        "tags": ["health" if route.is_open else "agents" if route.method == "POST" else "runs"],
        "security": [] if route.is_open else [{"token": []}],
        "parameters": _parameters(route),
        "responses": responses,
    }
    if route.method == "POST":
        body = _as_json(references[RunRequest, "validation"], example={"incident_number": "INC0010001"})
        operation["requestBody"] = {"required": True, "content": body}
    return operation


def _parameters(route: Route) -> list[Json]:
    if "{run_id}" in route.path:
        return [{"name": "run_id", "in": "path", "required": True, "schema": {"type": "string"}}]
    fields = route.query.model_json_schema()["properties"] if route.query else {}
    # A query string has no null: a filter is given or left out.
    return [
        {
            "name": name,
            "in": "query",
            "description": field.get("description", ""),
            "schema": field.get("anyOf", [field])[0],
        }
        for name, field in fields.items()
    ]


def _as_json(schema: Json, **more: object) -> Json:
    return {"application/json": {"schema": schema, **more}}

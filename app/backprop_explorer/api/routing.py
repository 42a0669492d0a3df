"""What every API route shares: a JSON body, a language, and refusals in that language."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException

from backprop_explorer.experiments.validation import one_of, parsed_body, refusal_of
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.messages.errors import InputError, translator_for

STATUSES = {
    "body_too_large": 413,
    "body_too_full": 413,
    "table_too_large": 413,
    "table_missing": 409,
    "too_many_at_once": 429,
    "overloaded": 503,
    "upload_stalled": 408,
    "not_json": 400,
    "unknown_preset": 404,
    "unknown_lesson": 404,
}


@dataclass(frozen=True)
class Refusal:
    """`message` names the place and the mend. `where` is the path of the field at fault."""

    message: str
    code: str
    where: list[str | int]


class Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Any]:
        handle: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

        async def handle_in_language(request: Request) -> Response:
            request.state.lang = translator_for(request.query_params.get("lang", "en")).lang
            if self.body_field:
                request = await _with_json(request)
            return await handle(request)

        return handle_in_language


def api_router(tag: str) -> APIRouter:
    refused: dict[int | str, dict[str, Any]] = {"4XX": {"model": Refusal, "description": "Refused"}}
    return APIRouter(prefix="/api", tags=[tag], route_class=Route, responses=refused)


async def _translator(
    request: Request, lang: Annotated[str, one_of(CATALOGUES), Query()] = "en"
) -> Translator:
    return Translator(request.state.lang)


async def _bytes(request: Request) -> bytes:
    return await request.body()


Say = Annotated[Translator, Depends(_translator)]
Bytes = Annotated[bytes, Depends(_bytes)]


async def refuse(request: Request, error: Exception) -> Response:
    status, headers = 422, None
    if isinstance(error, RequestValidationError):
        error = refusal_of(error.errors())
    elif isinstance(error, HTTPException):
        status, headers = error.status_code, error.headers
        error = InputError({404: "not_found", 405: "wrong_method"}.get(status, "invalid"))
    assert isinstance(error, InputError)
    lang = getattr(request.state, "lang", request.query_params.get("lang"))
    say, status = Translator(lang if lang in CATALOGUES else "en"), STATUSES.get(error.code, status)
    headers = {"Retry-After": "1"} if status in (408, 429, 503) else headers
    body = _REFUSAL.dump_json(Refusal(error.message(say), error.code, list(error.where)))
    return Response(body, status, headers, "application/json")


_REFUSAL = TypeAdapter(Refusal)


class _JsonRequest(Request):
    """A request whose body has been read and parsed already."""

    def __init__(self, request: Request, body: bytes, parsed: object) -> None:
        # The body is JSON whatever its Content-Type says, since `curl -d` says it is a form.
        super().__init__({**request.scope, "headers": [(b"content-type", b"application/json")]})
        self.content, self.parsed = body, parsed

    async def body(self) -> bytes:
        return self.content

    async def json(self) -> object:
        return self.parsed


async def _with_json(request: Request) -> Request:
    parsed = parsed_body(body := await request.body())
    if isinstance(parsed, dict) and "lang" in parsed:
        request.state.lang = translator_for(parsed.pop("lang")).lang
    return _JsonRequest(request, body, parsed)

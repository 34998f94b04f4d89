"""OpenAI's Responses API, for the models that chat completions do not serve."""

from typing import Any

from pydantic import BaseModel, ValidationError

from repl_plan.chat import Reply, Request
from repl_plan.models.completions import Usage
from repl_plan.models.endings import ended
from repl_plan.models.faults import Fault
from repl_plan.models.messages import data_url
from repl_plan.models.tool_calls import with_tool_code

_SMALLEST_CAP = 16


class _Part(BaseModel):
    text: str = ""
    refusal: str = ""


class _Item(BaseModel):
    type: str
    content: list[_Part] | None = None
    arguments: object = None


class _Response(BaseModel):
    output: list[_Item]
    status: str | None = None
    incomplete_details: dict[str, str | None] | None = None
    usage: Usage | None = None


def body_of(request: Request) -> dict[str, Any]:
    """This API has no stop strings."""
    messages: list[dict[str, Any]] = []
    for index, message in enumerate(request.messages):
        images = [{"type": "input_image", "image_url": data_url(image)} for image in request.images.get(index, ())]
        content = [{"type": "input_text", "text": message.content}, *images] if images else message.content
        messages.append({"role": message.role, "content": content})
    body = {"input": messages, "max_output_tokens": max(request.max_tokens, _SMALLEST_CAP), "store": False}
    return body | ({"reasoning": {"effort": request.reasoning}} if request.reasoning else {})


def read_event(event: object, request: Request) -> Reply | None:
    """The reply, if this event of a stream is its last."""
    match event:
        case {"type": "response.output_text.delta", "delta": str(text)} if request.on_text:
            request.on_text(text)
        case {"type": "response.completed" | "response.incomplete" | "response.failed", "response": data}:
            return read_response(data)
        case {"type": "error"}:
            raise Fault.parse(event)
        case {"error": error} if error:
            raise Fault.parse(event)
    return None


def read_response(data: object) -> Reply:
    if isinstance(data, dict) and data.get("error"):
        raise Fault.parse(data)
    try:
        response = _Response.model_validate(data)
    except ValidationError:
        raise Fault(f"the response holds no reply: {data}") from None
    messages = [item.content or [] for item in response.output if item.type == "message"]
    text = "\n".join("".join(part.text for part in parts) for parts in messages)
    text = with_tool_code(text, (item.arguments for item in response.output))
    reason = (response.incomplete_details or {}).get("reason") or response.status
    refusal = "".join(part.refusal for parts in messages for part in parts)
    return ended((response.usage or Usage()).reply(text), reason, refusal=refusal)

"""What the errors of LangChain's integrations mean."""

from collections.abc import Collection, Iterable, Mapping

from repl_plan.errors import ContextOverflow, ModelError, Refusal
from repl_plan.models.faults import Fault
from repl_plan.models.redaction import safe_line
from repl_plan.models.retry import FEW_ATTEMPTS, TransientError


def translated(error: Exception, model: str, secrets: Iterable[str], sent: Collection[str]) -> Exception:
    """A `Fault` for what the service said, or else the exception to raise as it is."""
    from langchain_core import exceptions

    # Gemini's integration keeps the response only in the cause.
    faults = [_fault(cause) for cause in (error, error.__cause__) if cause]
    fault = next((fault for fault in faults if fault.status), faults[0])
    said = safe_line(fault.message, secrets)
    if isinstance(error, exceptions.ContextOverflowError) and fault.status != 429:
        return ContextOverflow(f"the prompt is too long for {model}: {said}")
    if isinstance(error, exceptions.ModelRefusalError):
        return Refusal(f"{model} refused: {said}")
    if isinstance(error, exceptions.ModelRateLimitError):
        fault.status = 429
    if fault.status or fault.is_overflow:
        return fault
    if isinstance(error, ValueError) and any(part in fault.message for part in {"temperature", "reasoning"} & {*sent}):
        return Fault(without_inputs(error), 400)  # The integration refused a setting before any request.
    # Several HTTP libraries are in use, and not every integration wraps their errors.
    kinds = " ".join(kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__)
    if any(kind in kinds for kind in ("ConnectError", "ConnectorError", "ConnectionRefusedError", "Timeout")):
        advice = "check the network, and --base-url"
        return TransientError(f"cannot reach {model}: {said}", attempts=FEW_ATTEMPTS, advice=advice)
    is_dropped = any(kind in kinds for kind in ("ConnectionError", "TransportError", "PayloadError", "JSONDecodeError"))
    if is_dropped or fault.labels or getattr(error, "is_retryable", False):
        return fault
    return ModelError(f"{model} failed with {type(error).__name__}: {said}")


def without_inputs(error: BaseException) -> str:
    """Pydantic quotes the ends of a model's settings, which may be the ends of a key."""
    from pydantic import ValidationError

    if isinstance(error, ValidationError):
        return "; ".join(detail["msg"] for detail in error.errors())
    return str(error)


def _causes(error: BaseException) -> list[BaseException]:
    causes = [error]
    while (cause := causes[-1].__cause__) and cause not in causes:
        causes.append(cause)
    return causes


def _fault(error: BaseException) -> Fault:
    """Most providers' SDKs shape their errors alike."""
    response = getattr(error, "response", None)
    if isinstance(response, Mapping):  # botocore's
        metadata = response.get("ResponseMetadata", {})
        message = response.get("Error", {}).get("Message") or str(error)
        return Fault.parse(message, metadata.get("HTTPStatusCode"), metadata.get("HTTPHeaders"))
    statuses = getattr(error, "status_code", None), getattr(response, "status_code", None), getattr(error, "code", None)
    details = getattr(error, "details", None)
    return Fault.parse(
        getattr(error, "body", None) or (details if isinstance(details, dict) else None) or str(error),
        next((status for status in statuses if isinstance(status, int) and 400 <= status < 600), None),
        getattr(response, "headers", None),
    )

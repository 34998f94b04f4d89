"""What the reason for a reply's end means. Only a reply that its provider calls complete may run."""

from dataclasses import replace

from repl_plan.chat import Reply

# LangChain's normalised words come first. The others are from servers and integrations that have only their own.
_COMPLETE = {
    *("stop", "tool_call"),
    *("tool_calls", "tool_use", "function_call", "end_turn", "stop_sequence", "stop_sequences"),
    *("complete", "completed", "end", "eos", "eos_token", "normal"),
}
_TOKEN_LIMIT = {"length", "max_tokens", "max_output_tokens"}
_DECLINED = {"refusal", "content_filter", "content_filtered", "guardrail_intervened", "safety", "recitation"}


def ended(reply: Reply, reason: str | None, *, normalised: str | None = None, refusal: str | None = None) -> Reply:
    """The reply, marked with how it ended. `reason` is the provider's word, and `normalised` is LangChain's."""
    meaning = (normalised if normalised and normalised != "other" else reason or "stop").lower()
    if meaning in _DECLINED:
        refusal = refusal or f"the provider ended the reply with the reason {reason or meaning}"
    return replace(
        reply,
        cut_off=bool(refusal) or meaning not in _COMPLETE,
        stop_reason=None if meaning in _COMPLETE | _TOKEN_LIMIT else reason or meaning,
        refusal=refusal or None,
    )

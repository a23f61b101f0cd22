"""The faults that no retry can mend: whose each one is, what it ends, and what to do about it."""

from benchproof import AgentFailure, BenchproofError, InfrastructureError, UsageError
from benchproof_chat._faults import ProviderError
from benchproof_chat._health import Health

SECONDS_OF_TRYING = 600.0


def raise_if_final(fault: ProviderError, health: Health, task: str, *, is_first: bool) -> None:
    """`is_first` says that the request held only the brief, and nothing that the agent did."""
    endpoint = health.endpoint
    said = f"{endpoint} answered {fault}\n"
    asks_to_wait = ""
    if fault.retry_after and fault.retry_after > SECONDS_OF_TRYING:
        asks_to_wait = f"It asks for a wait of {fault.retry_after / 60:,.0f} minutes. "
    match fault.kind:
        case "context_overflow" | "refusal":
            raise AgentFailure(fault.kind, fault.message)
        case "no_room" if not is_first:
            raise AgentFailure("context_overflow", fault.message)
        case "no_room" if not health.replies:
            raise UsageError(f"{said}Start a new run with a lower max_tokens, or without it.")
        case "bad_request" if health.rejects_every_task(task):
            raise UsageError(
                f"{said}It has rejected every task so far. Check the options, and that the model "
                "and server support tool calls."
            )
        case "no_room" | "bad_prompt" | "bad_request":
            raise InfrastructureError(fault.kind, f"The server rejected this episode: {fault}")
        case "key":
            raise UsageError(f"{said}Set {endpoint.key_variable} to a key that may use this model.")
        case "model":
            raise UsageError(
                f"{said}Check the model's name, and that {endpoint.url_variable}, if set, has the "
                "server's whole base path. Another name needs a new run."
            )
        case "rejected":
            raise UsageError(
                f"{said}Start a new run without the option that it rejects, "
                "or with a model and server that support tool calls."
            )
        case "quota":
            raise BenchproofError(
                f"{said}The quota is used up. {asks_to_wait}Add credit to the account, raise its "
                "limit, or wait until it resets."
            )
    if asks_to_wait:
        raise BenchproofError(said + asks_to_wait.strip())

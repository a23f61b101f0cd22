"""The tool loop: one step, from its prompt to a delivery or a final answer."""

from benchproof import AgentFailure, Json, Step, UsageError
from benchproof_chat._conversation import Completion, Conversation, Tokens, ToolCall, ToolResult
from benchproof_chat._health import Health
from benchproof_chat._options import ChatOptions
from benchproof_chat._prices import Price
from benchproof_chat._transcript import Transcript
from benchproof_chat._turn import Turn

_NUDGES = 2
_MOST_MALFORMED_IN_A_ROW = 5
_FAILURES = {
    "max_tokens": ("output_limit", "The reply reached max_tokens, or the server's own limit."),
    "context_overflow": ("context_overflow", "The reply filled the model's context."),
    "refusal": ("refusal", "The model, or the provider's filter, refused."),
}


class Loop:
    """Plays one step. Only the replies that stand count against the agent's limits."""

    def __init__(
        self,
        step: Step,
        conversation: Conversation,
        health: Health,
        options: ChatOptions,
        price: Price | None,
        saves_turns: bool,
    ) -> None:
        self._step = step
        self._conversation = conversation
        self._health = health
        self._options = options
        self._transcript = Transcript(step, price)
        self._saves_turns = saves_turns
        self._turns = 0
        self._tokens = 0
        self._cost = 0.0

    async def play(self) -> str | None:
        step, nudges, malformed = self._step, 0, 0
        self._transcript.brief()
        self._conversation.add_brief(step.user_prompt, step.brief.system, step.brief.images)
        while True:
            completion = await self._ask()
            malformed = malformed + 1 if completion.stop == "malformed_call" else 0
            if malformed == _MOST_MALFORMED_IN_A_ROW:
                raise AgentFailure("malformed_call", f"{malformed} calls in a row were unreadable.")
            if malformed:
                self._say(_about_a_malformed_call(completion))
            elif completion.calls:
                results = [
                    await self._call(call) for call in completion.calls if not step.delivered
                ]
                if step.delivered:
                    return completion.text or None
                self._conversation.add_results(results)
            elif step.converses:
                heard = await step.say(completion.text)
                if heard is None:
                    return completion.text
                self._say(heard)
            elif step.brief.deliver_with and nudges < _NUDGES:
                nudges += 1
                self._say(f"Nothing is delivered yet. Call the tool `{step.brief.deliver_with}`.")
            else:
                return completion.text

    def _say(self, text: str) -> None:
        self._transcript.user(text)
        self._conversation.add_user(text)

    async def _ask(self) -> Completion:
        self._check_limits()
        if self._saves_turns:
            completion, seconds = _from_json(await self._step.once(self._request_as_json))
        else:
            completion, seconds = await self._request()
        self._count(completion)
        self._step.charge(seconds)
        if completion.stop in _FAILURES and not self._stands_though_cut(completion):
            raise AgentFailure(*_FAILURES[completion.stop])
        if completion.stop == "end":
            self._conversation.add_reply(completion)
        return completion

    def _stands_though_cut(self, completion: Completion) -> bool:
        """Only the words that end a step can, as nothing can follow half of a call or a turn."""
        ends_the_step = not (
            completion.calls or self._step.converses or self._step.brief.deliver_with
        )
        is_kept = completion.stop == "max_tokens" and self._options.keep_cut_reply
        return is_kept and ends_the_step and bool(completion.text.strip())

    async def _request(self) -> tuple[Completion, float]:
        turn = Turn(
            self._step,
            self._conversation,
            self._transcript,
            self._health,
            self._options,
            is_first=not self._turns,
        )
        # Whether a request's time is the agent's is known only when it ends. So the step's clock
        # stops for all of them, and the time of the one that succeeds is charged afterwards.
        with self._step.timed("provider", pause=True):
            completion, seconds = await turn.play()
        self._transcript.assistant(completion, seconds)
        # Before the turn is saved, so that a resume asks for it again.
        self._require_usage(completion)
        return completion, seconds

    async def _request_as_json(self) -> Json:
        completion, seconds = await self._request()
        calls = [vars(call) for call in completion.calls]
        tokens = vars(completion.tokens) if completion.tokens else None
        return [{**vars(completion), "calls": calls, "tokens": tokens}, seconds]

    async def _call(self, call: ToolCall) -> ToolResult:
        reply = await self._step.call(call.name, call.arguments)
        text = self._step.reply_text(reply)
        self._transcript.tool(call, text, reply.images)
        return ToolResult(id=call.id, text=text, is_error=reply.status != "ok", images=reply.images)

    def _count(self, completion: Completion) -> None:
        self._turns += 1
        if completion.tokens:
            self._tokens += completion.tokens.input + completion.tokens.output
            self._cost += self._transcript.cost(completion) or 0

    def _require_usage(self, completion: Completion) -> None:
        is_limited = self._options.max_step_tokens or self._options.max_step_cost
        if is_limited and not completion.tokens and completion.stop != "malformed_call":
            raise UsageError(
                "The server reports no usage, so max_step_tokens and max_step_cost cannot be kept. "
                "Start a new run with max_turns instead."
            )

    def _check_limits(self) -> None:
        limits = (
            ("turn_limit", self._turns, self._options.max_turns, "turns"),
            ("token_limit", self._tokens, self._options.max_step_tokens, "tokens"),
            ("cost_limit", self._cost, self._options.max_step_cost, "dollars"),
        )
        for kind, used, limit, unit in limits:
            if limit is not None and used >= limit:
                raise AgentFailure(kind, f"The limit of {limit:,} {unit} was reached.")


def _about_a_malformed_call(completion: Completion) -> str:
    detail = f" The server said: {completion.native}" if isinstance(completion.native, str) else ""
    return f"Your tool call was malformed, so nothing was done. Write it again, correctly.{detail}"


def _from_json(saved: Json) -> tuple[Completion, float]:
    fields, seconds = saved
    calls = [ToolCall(**call) for call in fields["calls"]]
    tokens = Tokens(**fields["tokens"]) if fields["tokens"] else None
    return Completion(**{**fields, "calls": calls, "tokens": tokens}), seconds

"""Playing one episode: an environment's life, from `open` to `close`."""

import hashlib
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import TypeVar

from benchproof._base.clock import Countdown
from benchproof._base.containment import contained, release
from benchproof._base.errors import BenchproofError, InfrastructureError, UsageError
from benchproof._base.json import Json, storable
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.environment import (
    SECONDS_FOR_A_HOOK,
    Environment,
    LiveEnvironment,
    converses,
)
from benchproof._contracts.manifest import Manifest
from benchproof._contracts.recording import Recording, as_text, require_feature
from benchproof._contracts.records import Brief, Limits, RoleAnswer, StepTrace, Task, Trace
from benchproof._contracts.step import Place, Step
from benchproof._engine.building import RunPlugins
from benchproof._engine.playing import Consulting, as_failure, play_step, question_digest
from benchproof._engine.redaction import Redactor
from benchproof._engine.stages import Account, Stages
from benchproof._engine.turns import SavedTurns
from benchproof._scoring.tally import AGENT, ROLE

Outcome = TypeVar("Outcome")


def derive_seed(run_seed: int, task_id: str, repeat: int) -> int:
    """Return a 31-bit seed, which every generator and provider accepts."""
    hashed = hashlib.sha256(f"{run_seed}\0{task_id}\0{repeat}".encode()).digest()
    return int.from_bytes(hashed[:4]) >> 1


def limited(brief: Brief, limits: Limits) -> Brief:
    """Put a run's limits in place of a brief's own."""
    if limits.seconds is None and limits.calls is None:
        return brief
    given = limits.model_dump(exclude_none=True)
    return brief.model_copy(update={"limits": brief.limits.model_copy(update=given)})


class Playthrough:
    def __init__(
        self,
        manifest: Manifest,
        plugins: RunPlugins,
        task: Task,
        place: Place,
        stages: Stages,
        redactor: Redactor,
    ) -> None:
        assert plugins.corpus is not None
        assert plugins.adapter is not None
        self._manifest, self._task, self._place = manifest, task, place
        self._family, self._features = plugins.corpus.family, plugins.adapter.task_features
        self._role_players = plugins.roles
        self._stages, self._redactor = stages, redactor
        self._steps: list[StepTrace] = []
        self._state: Json = None
        self._repeatable = True
        self._recording: Recording | None = None
        self._asked: Counter[str] = Counter()
        self._answers: dict[int, RoleAnswer] = {}
        self._role_failure: Exception | None = None

    async def play(self, player: Adapter) -> Trace:
        try:
            with contained():
                environment = self._family.open(self._task, self._place.seed)
                try:
                    if isinstance(environment, LiveEnvironment):
                        await self._play_live(environment, player)
                    else:
                        await self._play_briefs(environment, player)
                finally:
                    await release(environment.close, f"the environment of {self._task.id!r}")
        except BenchproofError:
            raise
        except Exception as error:
            self._fail(error)
        return Trace(
            steps=tuple(self._steps),
            roles=tuple(answer for _, answer in sorted(self._answers.items())),
            state=self._state,
            repeatable=self._repeatable,
        )

    def _fail(self, error: Exception) -> None:
        last = self._steps.pop() if self._steps else StepTrace()
        failure = as_failure(error, "environment_error")
        self._steps.append(last.model_copy(update={"failure": failure}))

    async def _play_live(self, environment: LiveEnvironment, player: Adapter) -> None:
        self._repeatable = environment.repeatable
        if self._manifest.replay_of and not environment.repeatable:
            # The record may be a stranger's, and its calls would run in a real shell.
            message = "The record says that this environment can be replayed, and it cannot."
            raise InfrastructureError("not_repeatable", message)
        if converses(environment):
            require_feature("conversation", self._features)
        environment._ask = self._ask
        try:
            await self._hook(environment.start)
            await self._play_briefs(environment, player)
            self._raise_role_failure()
            failure = self._steps[-1].failure if self._steps else None
            if failure is None or failure.status == "agent_failure":
                self._state = storable(await self._hook(environment.finish))
        finally:
            environment._ask = None
            self._repeatable = environment.repeatable
            what = f"the environment of {self._task.id!r}"
            await release(lambda: _within_the_hour(environment.stop), what)

    async def _hook(self, hook: Callable[[], Awaitable[Outcome]]) -> Outcome:
        outcome = await _within_the_hour(hook)
        self._raise_role_failure()
        return outcome

    async def _play_briefs(self, environment: Environment, player: Adapter) -> None:
        for index, brief in enumerate(environment.briefs):
            step = self._step(environment, limited(brief, self._manifest.limits), index)
            told = storable({"prompt": step.user_prompt, "system": brief.system})
            self._steps.append((await play_step(player, step)).model_copy(update=told))
            if self._steps[-1].failure or self._role_failure:
                break

    def _step(self, environment: Environment, brief: Brief, index: int) -> Step:
        def opening() -> Json:
            return [index, question_digest(AGENT, brief), list(environment.tools)]

        account = Account(self._stages, AGENT)
        self._recording = SavedTurns(brief.limits, self._features, account, self._redactor, opening)
        step = Step(environment, brief, self._place, index, _recording=self._recording)
        # A family that is a single file holds its truth there.
        if file := self._manifest.files.get(self._manifest.identity.family):
            step.off_limits += (file,)
        return step

    async def _ask(self, role: str, brief: Brief) -> str:
        try:
            with self._recording.clock.paused() if self._recording else nullcontext():
                return await self._answer_of(role, brief)
        except (BenchproofError, InfrastructureError) as error:
            self._role_failure = self._role_failure or error
            raise

    async def _answer_of(self, role: str, brief: Brief) -> str:
        if role not in self._task.roles:
            raise UsageError(
                f"The environment of {self._task.id!r} asked the role {role!r}. "
                "The family must list that in the task's roles."
            )
        position, index = self._asked.total(), self._asked[role]
        self._asked[role] += 1
        asked = question_digest(role, brief)
        step = await Consulting(self._place, self._stages, self._redactor).ask(
            self._role_players[role], brief, index=index, payee=ROLE + role, key=[index, asked]
        )
        self._answers[position] = RoleAnswer(role=role, question_digest=asked, step=step)
        if step.failure:
            # Whatever went wrong with a role, it was not the agent's fault.
            message = f"The player of the role {role!r} failed: {step.failure.message}"
            raise InfrastructureError("role_error", message)
        return as_text(step.answer)

    def _raise_role_failure(self) -> None:
        """An environment that catches the error must not turn it into a score."""
        if self._role_failure:
            raise self._role_failure


async def _within_the_hour(hook: Callable[[], Awaitable[Outcome]]) -> Outcome:
    countdown = Countdown(SECONDS_FOR_A_HOOK)
    try:
        async with countdown:
            return await hook()
    except TimeoutError:
        if countdown.expired:
            raise TimeoutError(f"{hook.__name__}() took more than an hour") from None
        raise

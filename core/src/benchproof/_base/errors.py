"""The errors that benchproof and its plugins raise on purpose.

Messages are plain text that names the cause and, where there is one, the remedy.
"""


class BenchproofError(Exception):
    """The command cannot go on. Raised during an episode, it stops the run, which can resume."""

    exit_code = 1


class UsageError(BenchproofError):
    """The user's arguments or files are wrong."""

    exit_code = 2


class PluginError(UsageError):
    """A plugin is missing, broken, or clashes with another."""


class MissingPackage(PluginError):
    """One of our own packages is needed, and is not installed."""


class Stopped(KeyboardInterrupt):
    """A signal other than Ctrl-C asked the run to stop."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


class EpisodeError(Exception):
    """Ends one episode with a score of 0, while the run goes on.

    `kind` is a short label, such as `time_limit`, by which reports count failures.
    """

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message


class AgentFailure(EpisodeError):
    """The agent ran out of a limit or gave up. The result stands."""


class InfrastructureError(EpisodeError):
    """A provider, a server or a plugin failed. `resume` plays the episode again."""

"""The hook by which a family adds its own rules to `freeze`."""

from collections.abc import Iterable, Mapping, Sequence

from benchproof import Check, Run, Table, TaskFamily


class ReleasePolicy:
    """Register a subclass in `benchproof.release_policies`, under the family's name.

    `freeze` and `freeze --check` build it once, after their own checks have passed, and call
    `checks` and then `pages`. The runs are complete, free of infrastructure errors, and on one
    split and corpus. One that was isolated has a report but no journal.
    """

    def __init__(self, family: TaskFamily) -> None:
        """Take the family, with the first run's options and the release's copy of the corpus."""
        self.family = family

    def checks(self, runs: Sequence[Run]) -> Iterable[Check]:
        """Judge the runs as a set. A check that fails refuses the release."""
        return ()

    def pages(self, runs: Sequence[Run]) -> Mapping[str, Iterable[str | Table]]:
        """Return Markdown pages by name, such as `cases`. One named `results` replaces the usual.

        Equal runs must give equal pages, wherever they are stored.
        """
        return {}

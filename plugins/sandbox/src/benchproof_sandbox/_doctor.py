"""What `benchproof doctor` says of the sandbox."""

from collections.abc import Iterator

from benchproof import Check
from benchproof_sandbox._bubblewrap import why_unavailable


def programs() -> Iterator[Check]:
    reason = why_unavailable()
    yield Check(
        name="sandboxes and --isolated",
        subject="bubblewrap",
        outcome="skipped" if reason else "passed",
        detail=reason or "",
    )

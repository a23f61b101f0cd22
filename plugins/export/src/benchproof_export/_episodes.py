"""The episodes that can be exported."""

import logging
from collections.abc import Iterator

from benchproof import Episode, Run, UsageError


def episodes_of(run: Run) -> Iterator[Episode]:
    """Yield none, with a warning, for a report that has come without its journal."""
    episodes = run.episodes()
    try:
        first = next(episodes, None)
    except UsageError as error:
        logging.getLogger("benchproof").warning("%s The episodes are left out.", error)
        return
    if first is not None:
        yield first
        yield from episodes

"""The markup of one episode: its family's panels and its transcripts."""

from collections.abc import Callable

from benchproof import Episode, Image, Run, UsageError, require_unlocked
from benchproof_html._hook import FamilyPanels
from benchproof_html._images import Picture
from benchproof_html._page import templates
from benchproof_html._transcript import Teller


def episode_markup(
    run: Run,
    episode: Episode,
    panels: FamilyPanels | None,
    picture: Callable[[Image], Picture],
    *,
    whole: bool = False,
) -> str:
    """Without `panels`, it says that they were left out. With `whole`, no text is cut."""
    template = templates().get_template("episode.html")
    return template.render(
        episode=episode,
        panels=None if panels is None else panels.gather("episode", run, episode),
        teller=Teller(episode.trace.roles, whole=whole),
        picture=picture,
        locked=_is_locked(run),
    )


def _is_locked(run: Run) -> bool:
    try:
        if run.report.identity.split == "test":
            require_unlocked()
    except UsageError:
        return True
    return False

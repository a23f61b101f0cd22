"""A profile for each matcher. Every run stores what all of them need."""

from benchproof import ScoringProfile


def _profile(matcher: str, description: str, *show: str) -> ScoringProfile:
    return ScoringProfile(
        name=f"dataset-{matcher}",
        family="dataset",
        description=description,
        weights={matcher: 1},
        # A panel of judges passes a reply by a majority, and not by a tie.
        pass_threshold=0.501,
        show=show,
    )


EXACT = _profile("exact", "The reply is a right answer, and nothing more.", "contains")
CONTAINS = _profile("contains", "A right answer stands somewhere in the reply.", "exact")
NUMBER = _profile("number", "The reply's last number is a right answer.")
CHOICE = _profile("choice", "The reply picks a right choice.")
JUDGE = _profile("judge", "A judge finds that the reply agrees with a right answer.", "contains")

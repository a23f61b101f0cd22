"""A diff as lines and a table."""

from collections import Counter
from collections.abc import Iterator

from benchproof import Table
from benchproof_usages._diff import Diff, Disputed
from benchproof_usages._exchange import EXTERNAL
from benchproof_usages._mistakes import position

_SOUGHT = {"references": "usages", "type_definition": "type", "profile_default": "definition"}


def blocks_of(diff: Diff) -> Iterator[str | Table]:
    for query in diff.disagreements:
        sought = _SOUGHT.get(query.operation, query.operation)
        yield f"{query.task}: {sought} of {query.name} at {position(query.asked_at)}"
        for place in query.places:
            yield f"  {_where(place)}"
            label = f" ({place.label})" if place.label else ""
            yield (
                f"      returned by {', '.join(place.returned_by)}; "
                f"not by {', '.join(place.left_out_by)}{label}"
            )
    places = [place for query in diff.disagreements for place in query.places]
    added = Counter(each.returned_by[0] for each in places if len(each.returned_by) == 1)
    left_out = Counter(each.left_out_by[0] for each in places if len(each.left_out_by) == 1)
    yield Table(
        ("player", "alone returned", "alone left out", "queries unanswered"),
        [
            (name, str(added[name]), str(left_out[name]), str(diff.unanswered[name]))
            for name in diff.players
        ],
    )
    differing = len(diff.disagreements)
    yield f"Queries that differ: {differing} of {diff.queries}. Places: {len(places)}."
    if diff.places_hidden:
        yield f"Declarations and imports that differ: {diff.places_hidden}. --all lists them."
    if diff.cases_not_shared:
        yield f"Cases left out, as the runs do not all have them alike: {diff.cases_not_shared}."


def _where(place: Disputed) -> str:
    if place.at.path == EXTERNAL:
        return "somewhere outside the project"
    return f"{position(place.at)}: {place.source}"

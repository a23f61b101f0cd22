"""Whether two reports say the same, whenever and wherever they were made."""

import re

from benchproof._base.differences import ROUND_OFF, Likeness
from benchproof._base.json import Json
from benchproof._contracts.manifest import Report
from benchproof._plugins.code import CODE_OF

# Clocks, places, the digests of files that hold either, and what only checks a profile.
_CIRCUMSTANCES = {
    *("timings", "test_split_runs", "manifest_digest", "journal_digest"),
    *("manifest.id", "manifest.created", "manifest.options.corpus", "manifest.profile_source"),
    *("manifest.parent", "manifest.replay_of", "manifest.unweighable", "manifest.categorical"),
    *("format", "manifest.format", "first_attempts", "manifest.files", "manifest.subset_of"),
    *("venue.isolation", "venue.image.id", "venue.image.digest", "venue.image.origin"),
}
# A replay builds no adapter and loads none of its packages, and repeats only the last attempts.
_BEYOND_A_REPLAY = {
    *("usage", "judge_usage", "role_usage"),
    *("manifest.notes", "manifest.plugins", "manifest.revisions", "manifest.libraries"),
}
_MAY_HOLD_PATHS = re.compile(
    r"(manifest\.)?identity\.adapter|manifest\.(adapter|judges|roles|options|notes)\b.*|.*\.failure\.message"
)
_FOLDERS = re.compile(r"""(?<![^\s:='"])(?!//)(?:[^\s:='"]*/)+""")


def _placeless(value: Json, path: str) -> Json:
    """Keep a file's name, and drop its folders."""
    if isinstance(value, str) and "/" in value and _MAY_HOLD_PATHS.fullmatch(path):
        return _FOLDERS.sub("", value)
    return value


def comparable(report: Report) -> Json:
    """Leave out the history of retries, words for readers, and hashes of code."""
    for_readers = {"retried_after", "mistakes"}
    fields = report.model_dump(mode="json", exclude={"episodes": {"__all__": for_readers}})
    platform = report.manifest.platform
    fields["manifest"]["platform"] = {
        name: value for name, value in platform.items() if not name.startswith(CODE_OF)
    }
    return fields


PLAYED = Likeness(ROUND_OFF, _CIRCUMSTANCES, _placeless)
REPLAYED = Likeness(ROUND_OFF, _CIRCUMSTANCES | _BEYOND_A_REPLAY, _placeless)

"""What `benchproof doctor` says of the servers that have a profile here."""

import shutil
from collections.abc import Iterator

from benchproof import Check
from benchproof_lsp._profile import find_profile, shipped_profiles
from benchproof_lsp._programs import search_path


def programs() -> Iterator[Check]:
    for name in shipped_profiles():
        profile = find_profile(name).profile
        needed = (profile.command[0], *profile.requires)
        found = [shutil.which(each, path=search_path(profile)) for each in needed]
        yield Check(
            name=f"lsp:{name}",
            subject=profile.command[0],
            outcome="passed" if all(found) else "skipped",
            detail=(found[0] if all(found) else profile.install) or "",
        )

"""What a scoring profile promises."""

import dataclasses

import benchproof
from benchproof_kit._agents import ABSENT_JUDGE
from benchproof_kit._promises import family
from benchproof_kit._promises.common import listing_is_light
from benchproof_kit._subject import BrokenPromise, NotApplicable, Subject


def fits_its_family(subject: Subject) -> None:
    on_its_family = dataclasses.replace(subject, family=subject.load().family)
    benchproof.plan(
        on_its_family.family,
        "kit-idle",
        options=subject.options,
        profile=subject.name,
        judges=[ABSENT_JUDGE],
        roles=on_its_family.roles(),
        registry=subject.registry,
    )


def doing_nothing_scores_badly(subject: Subject) -> None:
    profile = subject.load()
    on_its_family = dataclasses.replace(subject, family=profile.family)
    try:
        family.doing_nothing_scores_badly(on_its_family, subject.name)
    except BrokenPromise as fault:
        if profile.mimics:
            raise NotApplicable(f"it mimics {profile.mimics}, where {fault}") from fault
        raise


PROMISES = [listing_is_light, fits_its_family, doing_nothing_scores_badly]

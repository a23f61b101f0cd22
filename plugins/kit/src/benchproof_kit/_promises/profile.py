"""What a scoring profile promises."""

import dataclasses

import benchproof
from benchproof_kit._promises import family
from benchproof_kit._subject import Subject


def fits_its_family(subject: Subject) -> None:
    benchproof.plan(
        subject.load().family,
        "kit-idle",
        options=subject.options,
        profile=subject.name,
        registry=subject.registry,
    )


def doing_nothing_scores_badly(subject: Subject) -> None:
    on_its_family = dataclasses.replace(subject, family=subject.load().family)
    family.doing_nothing_scores_badly(on_its_family, subject.name)


PROMISES = [fits_its_family, doing_nothing_scores_badly]

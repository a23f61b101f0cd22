"""The panels of a run, of an episode and of several runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from benchproof import Episode, Registry, Result, Run
from benchproof_html import (
    Cell,
    HeatMap,
    Lines,
    Panel,
    Panels,
    Point,
    Scatter,
    Text,
    for_episode,
    for_run,
    for_runs,
)
from benchproof_whatworked._masks import letters
from benchproof_whatworked._panels import figures
from benchproof_whatworked._panels.survey import MAX_PURCHASES, Survey


class WhatWorkedPanels(Panels):
    def __init__(self, registry: Registry) -> None:
        super().__init__(registry)
        self._latest: Survey | None = None
        self._tags: dict[int, dict[tuple[str, int], str]] = {}

    def _survey(self, run: Run) -> Survey:
        if self._latest is None or self._latest.run is not run:
            self._latest = Survey(run, self.registry)
        return self._latest

    def columns(self, run: Run, result: Result) -> dict[str, str]:
        tags = self._tags.get(id(run), {}).get((result.task, result.repeat))
        return {"options_on": tags} if tags else {}

    @for_run
    def effects_and_reversals(self, run: Run) -> Iterator[Panel]:
        survey = self._survey(run)
        if survey.first_repeats:
            yield figures.effects(survey.first_repeats, survey.scope)
            yield figures.reversals(survey.first_repeats, survey.scope)
        elif run.report.episodes:
            yield Text(title="No effects to show", paragraphs=[survey.scope])

    @for_run
    def order_of_purchases(self, run: Run) -> Iterator[Panel]:
        survey = self._survey(run)
        if survey.bought:
            # A page makes its rows after its panels, and only this panel links to the column.
            self._tags[id(run)] = survey.tags
            yield figures.purchases_by_size(survey.bought)

    @for_run
    def refitted_recovery(self, run: Run) -> Iterator[Panel]:
        pairs = defaultdict(list)
        for result in run.report.episodes:
            if "delivered_recovery" in result.metrics:
                both = (result.metrics["delivered_recovery"], result.metrics["recovery"])
                pairs[result.task].append([float(value) for value in both])
        graded, played = sum(map(len, pairs.values())), len(run.report.episodes)
        scope = f"From all {played:,} episodes."
        if graded < played:
            scope = f"From {graded:,} of {played:,} episodes, as the rest lack one of the two."
        if pairs:
            yield Scatter(
                title="Delivered against refitted recovery",
                caption="A point for each task. Above the line, the agent's own measurements held "
                f"more than its table delivered. {scope}",
                points=[
                    Point(
                        x=fmean(x for x, _ in both),
                        y=fmean(y for _, y in both),
                        label=task,
                        where={"task": task},
                    )
                    for task, both in pairs.items()
                ],
                x_axis="recovery as delivered",
                y_axis=f"recovery {run.report.identity.variant}",
                limits=(0, 1),
                diagonal=True,
            )

    @for_episode
    def conditional_effects(self, run: Run, episode: Episode) -> Iterator[Panel]:
        if prediction := self._survey(run).predictions.of(episode):
            yield figures.effects([prediction])
            yield figures.effects_by_option(prediction)

    @for_episode
    def losses_and_choice(self, run: Run, episode: Episode) -> Iterator[Panel]:
        if prediction := self._survey(run).predictions.of(episode):
            yield figures.error_by_option(prediction)
            yield figures.best_masks(prediction)

    @for_episode
    def purchases(self, run: Run, episode: Episode) -> Iterator[Panel]:
        purchased = list(self._survey(run).purchases(episode).items())
        if not purchased:
            return
        shown = purchased[:MAX_PURCHASES]
        cut = f" The first {len(shown)} of {len(purchased):,}." if shown != purchased else ""
        yield HeatMap(
            title="What was bought, in order",
            caption=f"The level of each option in each mask that was bought.{cut}",
            cells=[
                Cell(row=letter, column=str(order), value=int(bit), label=mask)
                for order, (mask, _) in enumerate(shown, 1)
                for letter, bit in zip(letters(len(mask)), mask, strict=True)
            ],
            axis="level",
            row_axis="option",
            column_axis="purchase",
            limits=(0, int(max("1" + "".join(mask for mask, _ in shown)))),
        )
        yield Lines(
            title="What each purchase showed",
            caption=f"The utility of each mask, in the order bought.{cut}",
            points=[Point(x=n, y=value, label=mask) for n, (mask, value) in enumerate(shown, 1)],
            x_axis="purchase",
            y_axis="utility",
        )

    @for_runs
    def budget_curves(self, runs: Sequence[Run]) -> Iterator[Panel]:
        scored = [
            (run.manifest.options["budget"], run, run.report.score)
            for run in runs
            if run.report.score and run.manifest.options["budget"] is not None
        ]
        names = _curve_names([run for _, run, _ in scored])
        points = [
            Point(
                x=budget,
                y=score.mean,
                low=score.low,
                high=score.high,
                series=name,
                where={"run_id": run.manifest.id},
            )
            for (budget, run, score), name in zip(scored, names, strict=True)
        ]
        if len({point.x for point in points}) > 1:
            yield Lines(
                title="Score by budget",
                caption="A curve joins runs that differ only in budget. Bars are 95% intervals. "
                f"{len(points)} of the {len(runs)} runs have both a budget and a score.",
                points=sorted(points, key=lambda point: (point.series, point.x)),
                x_axis="budget, in credits",
                y_axis="score",
                limits=(0, 1),
            )


def _curve_names(runs: Sequence[Run]) -> list[str]:
    described = [
        {
            **run.report.identity.model_dump(),
            **run.manifest.adapter.options,
            **run.manifest.options,
            "seed": run.manifest.seed,
            "repeats": run.manifest.repeats,
            "tasks": len(run.manifest.tasks),
        }
        for run in runs
    ]
    names = []
    for own in described:
        # The variant spells out the options that a refit sets.
        apart = [
            str(value) if key in ("model", "variant") else f"{key} {value}"
            for key, value in own.items()
            if key not in ("adapter", "budget", "refit", "refit_rules", "project")
            and value not in (None, own["adapter"].partition(":")[2])
            and any(other.get(key, value) != value for other in described)
        ]
        names.append(", ".join([own["adapter"], *apart]))
    return names

"""What the exports of trackers and tuners say about their own columns.

These are Weights & Biases, MLflow, Optuna, Ax, Ray Tune and scikit-learn's searches.
"""

import re
import unicodedata
from collections import Counter

from benchproof_tables import Sheet, fold

_PREFIX = re.compile(r"^((params?|parameters|config|hparams|metrics?|summary)[./:]|params?_)")
_PARAMETER = re.compile(r"(params?|parameters|config|hparams)[./:]")
_METRIC = re.compile(r"(metrics?|summary)[./:]")
_SEARCH_RESULT = re.compile(r"(split\d+|mean|std|rank)_(test_|train_|fit_time|score_time)")
_INTERNAL = re.compile(
    r"(tags|mlflow)\.|(system_attrs|user_attrs|distributions|intermediate_values)([_.]|$)"
    r"|_(wandb|step|runtime|timestamp)\b"
)
_OUR_OWN = {"study_run", "study_status", "study_seconds", "study_error"}
_STATES = ("state", "status", "trial_status", "study_status")
_BESIDE_A_STATE = {
    *("user", "tags", "sweep", "group", "jobtype", "project", "entity", "hostname", "commit"),
    *("sourcetype", "sourcename", "experimentid", "artifacturi", "gpucount", "gputype", "github"),
    *("armname", "generationmethod", "generationnode", "isfeasible"),
    *("reason", "statusreason", "failreason", "failurereason"),
}
_OF_RAY = {
    *("done", "pid", "hostname", "node_ip", "logdir", "experiment_tag", "experiment_id"),
    *("checkpoint_dir_name", "should_checkpoint", "timesteps_total", "episodes_total"),
    *("iterations_since_restore", "timesteps_since_restore", "warmup_time"),
}
_FINISHED = {
    *("finished", "complete", "completed", "success", "succeeded", "ok", "done", "terminated"),
}
_UNFINISHED = {
    *("fail", "failed", "failure", "error", "crashed", "killed", "pruned", "preempted"),
    *("cancelled", "canceled", "timeout", "running", "waiting", "scheduled", "pending", "queued"),
    *("abandoned", "candidate", "staged", "stale", "paused"),
}


def bare_name(name: str) -> str:
    """Remove a tracker's prefix from a column's name."""
    prefix = _PREFIX.match(name.lower())
    return name[prefix.end() :] if prefix else name


def column_key(name: str) -> str:
    """Return a key that is equal whatever a name's case, spacing, accents or tracker's prefix."""
    decomposed = unicodedata.normalize("NFD", fold(bare_name(name.strip())))
    return re.sub(r"[\s_\-\u0300-\u036f]", "", decomposed)


class Tracker:
    """What a tracker's own columns say about the runs, if the table has any."""

    def __init__(self, sheet: Sheet) -> None:
        self._names = [fold(name) for name in sheet.names]
        self._states = {
            position: cells
            for position, name in enumerate(self._names)
            if name in _STATES and _are_states(cells := sheet.cells(position))
        }
        self._is_optuna = bool(self._states) or not {"number", "value"}.isdisjoint(self._names)
        self._is_ray = not {"time_total_s", "training_iteration"}.isdisjoint(self._names)
        self._is_ax = "trial_status" in self._names
        self._is_search = any(map(_SEARCH_RESULT.match, self._names))
        self.names_parameters = any(map(self.is_parameter, range(len(self._names))))
        self.is_present = self.names_parameters or bool(self._states)
        self.is_page = bool(self._states) and not self._is_ax
        """Whether it is laid out as a tracker's page: the settings, and then what was logged."""

    def unfinished(self) -> dict[int, str]:
        """Give the reason for each row whose run did not finish."""
        # Ax stops a trial early as Optuna prunes one. Elsewhere that is how training ends.
        unfinished = _UNFINISHED | {"early_stopped"} if self._is_ax else _UNFINISHED
        return {
            row: f"its state is {cell}"
            for cells in self._states.values()
            for row, cell in enumerate(cells)
            if cell and _state(cell) in unfinished
        }

    def is_parameter(self, position: int) -> bool:
        name = self._names[position]
        # Elsewhere, a name such as "params_millions" or "param_count" is a count of weights.
        if self._is_optuna and name.startswith("params_"):
            return True
        if self._is_search and (name.startswith("param_") or name == "n_resources"):
            return True
        return bool(_PARAMETER.match(name))

    def is_metric(self, position: int) -> bool:
        name = self._names[position]
        is_objective = self._is_optuna and name.startswith(("values_", "values."))
        is_objective |= self.names_parameters and name == "value"
        return is_objective or bool(_METRIC.match(name) or _SEARCH_RESULT.match(name))

    def is_bookkeeping(self, position: int) -> bool:
        name = self._names[position]
        if position in self._states or name in _OUR_OWN or _INTERNAL.match(bare_name(name)):
            return True
        if self._is_ray and name in _OF_RAY:
            return True
        if self.names_parameters and name in ("params", "config", "summary"):
            return True
        is_usual = column_key(name) in _BESIDE_A_STATE and not self.is_parameter(position)
        return is_usual and bool(self._states)


def _state(cell: str) -> str:
    return cell.lower().removeprefix("trialstate.").removeprefix("trialstatus.")


def _are_states(cells: list[str]) -> bool:
    counts = Counter(_state(cell) for cell in cells if cell)
    known = _FINISHED | _UNFINISHED | {"early_stopped"}
    return 2 * sum(counts[state] for state in known) > counts.total()

"""What the exports of Weights & Biases, MLflow and Optuna have in common."""

import re
import unicodedata
from collections import Counter

from benchproof_tables import Sheet, fold

_PREFIX = re.compile(r"^((params?|parameters|config|hparams|metrics?|summary)[./:]|params_)")
_PARAMETER = re.compile(r"(params?|parameters|config|hparams)[./:]")
_METRIC = re.compile(
    r"(metrics?|summary)[./:]|(train|val|valid|validation|eval|test|epoch|batch|system)/"
)
_INTERNAL = re.compile(r"tags\.|(system|user)_attrs[_.]|_(wandb|step|runtime|timestamp)\b")
_OUR_OWN = {"study_run", "study_status", "study_seconds", "study_error"}
_BOOKKEEPING = {
    *("user", "tags", "sweep", "group", "jobtype", "project", "entity", "hostname", "commit"),
    *("sourcetype", "sourcename", "experimentid", "artifacturi", "gpucount", "gputype"),
}
_FINISHED = {"finished", "complete", "completed", "success", "succeeded", "ok", "done"}
_UNFINISHED = {
    *("fail", "failed", "failure", "error", "crashed", "killed", "pruned", "preempted"),
    *("cancelled", "canceled", "timeout", "running", "waiting", "scheduled", "pending", "queued"),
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
        self._states = {
            position: cells
            for position, name in enumerate(sheet.names)
            if fold(name) in ("state", "status", "study_status")
            and _are_states(cells := sheet.cells(position))
        }
        self._names = [fold(name) for name in sheet.names]
        self._is_optuna = bool(self._states) or "number" in self._names

    def unfinished(self) -> dict[int, str]:
        """Give the reason for each row whose run did not finish."""
        return {
            row: f"its state is {cell}"
            for cells in self._states.values()
            for row, cell in enumerate(cells)
            if cell and _state(cell) in _UNFINISHED
        }

    def is_parameter(self, position: int) -> bool:
        name = self._names[position]
        # Elsewhere, a name such as "params_millions" is a count of weights.
        return bool(_PARAMETER.match(name)) or (self._is_optuna and name.startswith("params_"))

    def is_metric(self, position: int) -> bool:
        name = self._names[position]
        is_objective = self._is_optuna and name.startswith("values_")
        return is_objective or bool(_METRIC.match(name))

    def is_bookkeeping(self, position: int) -> bool:
        name = self._names[position]
        if position in self._states or name in _OUR_OWN or _INTERNAL.match(bare_name(name)):
            return True
        is_usual = column_key(name) in _BOOKKEEPING and not self.is_parameter(position)
        return is_usual and bool(self._states)


def _state(cell: str) -> str:
    return cell.lower().removeprefix("trialstate.")


def _are_states(cells: list[str]) -> bool:
    counts = Counter(_state(cell) for cell in cells if cell)
    return 2 * sum(counts[state] for state in _FINISHED | _UNFINISHED) > counts.total()

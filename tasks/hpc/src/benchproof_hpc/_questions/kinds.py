"""Every kind of question, by its name."""

from benchproof_hpc._questions.hard_wording import HARD_WORDINGS
from benchproof_hpc._questions.wording import ACCOUNTING_WORDINGS, WORDINGS

KINDS = WORDINGS | ACCOUNTING_WORDINGS | HARD_WORDINGS

"""The standard scoring profiles. Each is a TOML file here, which you can copy and edit."""

from pathlib import Path

from benchproof import ScoringProfile

_FOLDER = Path(__file__).parent

WHATWORKED_RECOVERY = ScoringProfile.from_toml(_FOLDER / "whatworked-recovery.toml")
WHATWORKED_SELECTION = ScoringProfile.from_toml(_FOLDER / "whatworked-selection.toml")

"""The reference image of the controls. Only benchproof-release loads this."""

from benchproof_release import Recipe

RECIPE = Recipe(runner="whatworked", members=("benchproof-whatworked",), debian=("bubblewrap",))

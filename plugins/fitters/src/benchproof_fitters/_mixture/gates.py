"""Gates: rules that a member takes to hold, so that at one level of a factor another is inert.

Any rule may hold, and one that was hinted at is far likelier to. A gate is shut (1) or open (0).
"""

import itertools
import math

import numpy as np

from benchproof_fitters._design import Values

Gate = tuple[int, int, int]
"""The inert factor, the factor that guards it, and the level at which it does."""

_MOST_GATES = 1024
_UNHINTED_RULES = 1.0
"""How many of them hold, on average."""
_FEWEST_TO_SHARE_AMONG = 20
_FIRST_LEVEL = 3
"""How much likelier it is to guard, since it often means that something is off."""
_EVENNESS_OF_HINTS = 0.5
"""The share of true hints is beta-distributed. Below 1, they tend to be right or wrong together."""
_STEEPEST_SLOPE = 12.0
_ATTENTION_TO_HINTS = 3.0


class Gates:
    """The rules that members weigh: all, or in a space that has too many, those hinted at."""

    def __init__(self, shape: tuple[int, ...], hinted: frozenset[Gate]) -> None:
        listed = sorted(hinted)
        if sum(shape) * (len(shape) - 1) <= _MOST_GATES:
            listed = [
                (inert, guard, level)
                for inert, guard in itertools.permutations(range(len(shape)), 2)
                for level in range(shape[guard])
            ]
        self.inert, guard, level = np.array(listed, dtype=np.intp).reshape(-1, 3).T
        self.guards = (np.cumsum(shape) - shape)[guard] + level
        """By their places in a list of all levels."""
        self.hinted = np.array([gate in hinted for gate in listed], dtype=bool)
        shares = np.where(level == 0, _FIRST_LEVEL, 1)
        odds = _UNHINTED_RULES * shares / max(shares.sum(), _FEWEST_TO_SHARE_AMONG)
        self._log_odds = np.where(self.hinted, 0, np.log(odds))
        rising = np.array([math.lgamma(_EVENNESS_OF_HINTS + n) for n in range(len(hinted) + 1)])
        self._log_chance_by_true_hints = rising + rising[::-1]

    def __len__(self) -> int:
        return len(self.inert)

    def draw(self, members: int, generator: np.random.Generator) -> Values:
        true_share = generator.beta(_EVENNESS_OF_HINTS, _EVENNESS_OF_HINTS, (members, 1))
        chances = np.where(self.hinted, true_share, 1 / (1 + np.exp(-self._log_odds)))
        return (generator.random(chances.shape) < chances).astype(float)

    def log_prior(self, shut: Values) -> Values:
        true_hints = (shut @ self.hinted).astype(int)
        return np.asarray(shut @ self._log_odds + self._log_chance_by_true_hints[true_hints])

    def log_chance_of_trying(self, shut: Values, slopes: Values) -> Values:
        """Favour the flips that the likelihood's slopes promise most from."""
        promise = slopes.clip(-_STEEPEST_SLOPE, _STEEPEST_SLOPE) + self._log_odds
        merit = (1 - 2 * shut) * promise / 2 + _ATTENTION_TO_HINTS * self.hinted
        return np.asarray(merit - np.log(np.exp(merit).sum(axis=1, keepdims=True)))

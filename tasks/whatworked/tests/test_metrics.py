"""Grading, against the definitions written out as loops."""

import itertools
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchproof_whatworked import recovery, reverses_sign
from benchproof_whatworked._metrics import grade, select


@given(st.integers(2, 5), st.integers(0, 1000), st.sampled_from([0.01, 0.1, 1.0]))
def test_metrics_follow_their_definitions(options, seed, noise):
    generator, cells = np.random.default_rng(seed), range(2**options)
    f = generator.random(2**options)
    g = f + noise * generator.normal(size=2**options)
    bits = [1 << option for option in range(options)]
    pairs = [(x, x | bit) for bit in bits for x in cells if not x & bit]
    errors = [abs(g[on] - g[off] - f[on] + f[off]) for off, on in pairs]
    size = statistics.fmean(abs(f[on] - f[off]) for off, on in pairs)

    def interaction(t, a, b):
        backgrounds = [x for x in cells if not x & (a | b)]
        return statistics.fmean(t[x | a | b] - t[x | a] - t[x | b] + t[x] for x in backgrounds)

    regret = f.max() - f[g.argmax()]
    assert grade(f, g, (2,) * options) == pytest.approx(
        {
            "recovery": max(0, 1 - statistics.fmean(errors) / size),
            "effect_mae": statistics.fmean(errors),
            "interaction_mae": statistics.fmean(
                abs(interaction(g, a, b) - interaction(f, a, b))
                for a, b in itertools.combinations(bits, 2)
            ),
            "grid_mae": statistics.fmean(abs(g - f)),
            "selected": format(g.argmax(), f"0{options}b"),
            "regret": regret,
            "exact": bool(regret == 0),
            "near": bool(regret <= 0.02),
            "strict": bool(max(errors) <= 0.1 * (f.max() - f.min())),
        }
    )


def test_a_constant_table_is_recovered_wholly_or_not_at_all():
    flat = np.full(4, 0.5)
    assert recovery(flat, flat + 0.25) == 1
    assert recovery(flat, np.array([0.5, 0.5, 0.5, 0.5001])) == 0


def test_a_tie_goes_to_the_fewest_ones_and_then_the_lowest_index():
    table = np.zeros(8)
    table[[0b011, 0b100, 0b110]] = 0.8 + 1e-12, 0.8, 0.8
    assert select(table, (2, 2, 2)) == 0b100
    table[0b010] = 0.8
    assert select(table, (2, 2, 2)) == 0b010


def test_round_off_is_no_reversal_and_no_regret():
    table = np.array([0.5, 0.5 - 1e-12, 0.7, 0.9])
    assert not reverses_sign(table)
    assert reverses_sign(table - [0, 0.01, 0, 0])
    assert not reverses_sign(table - [0, 0.01, 0, 0], 0.05)
    assert grade(np.array([0.1, 0.9 - 1e-12, 0.9, 0.2]), np.array([0, 1.0, 0, 0]), (2, 2))["exact"]

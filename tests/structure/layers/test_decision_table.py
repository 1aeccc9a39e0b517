import pytest
from hypothesis import given
from hypothesis import strategies as st

from archline.settings.keys import Thresholds
from archline.structure.layers.learned.decision_table import Limits, limits_for, primary_tiers, tier_by_rules
from archline.structure.layers.learned.examples import LOWER, MIDDLE, UPPER, Features

# The paper's values for HealthWatcher and for ConStore.
HEALTH = Limits(
    in_lower=10, in_upper=1, out_lower=2, out_upper=5, betweenness=9, closeness=0.8, eigenvector=0.5
)
STORE = Limits(
    in_lower=4, in_upper=1, out_lower=4, out_upper=1, betweenness=6, closeness=0.8, eigenvector=0.6
)


@pytest.mark.parametrize(
    ("features", "primary", "tier"),
    [
        ((0, 0, 0, 0, 0), (LOWER, LOWER), LOWER),
        ((60, 0, 0, 0, 1), (LOWER, LOWER), LOWER),
        ((0, 6, 0.5, 0, 0), (UPPER, UPPER), UPPER),
        ((10, 5, 1, 99, 1), (MIDDLE, MIDDLE), MIDDLE),
        # Conflicts, in the order of the table's rows.
        ((0, 3, 0.5, 0, 0), (UPPER, MIDDLE), UPPER),
        ((0, 1, 0.5, 0, 0), (UPPER, LOWER), UPPER),
        ((2, 0, 0, 0, 0), (MIDDLE, LOWER), LOWER),
        ((11, 6, 1, 99, 0.6), (LOWER, UPPER), LOWER),
        ((1, 10, 1, 19, 0.01), (MIDDLE, UPPER), MIDDLE),
        ((11, 3, 1, 0, 0), (LOWER, MIDDLE), LOWER),
        ((1, 10, 0.5, 0, 0), (MIDDLE, UPPER), UPPER),
        ((11, 6, 0.9, 0, 0), (LOWER, UPPER), UPPER),
        ((11, 6, 0.5, 0, 0), (LOWER, UPPER), MIDDLE),
        ((2, 1, 1, 0, 0), (MIDDLE, LOWER), MIDDLE),
    ],
)
def test_the_algorithms(features, primary, tier):
    assert primary_tiers(Features(*features), HEALTH) == primary
    assert tier_by_rules(Features(*features), HEALTH) == tier


def test_where_thresholds_overlap_the_first_test_wins():
    assert primary_tiers(Features(1, 2, 1, 0, 0), STORE) == (MIDDLE, UPPER)


@given(st.builds(Features, *[st.integers(0, 12)] * 2, st.floats(0, 1), st.floats(0, 20), st.floats(0, 1)))
def test_a_conflict_is_settled_between_its_two_sides(file):
    sides = primary_tiers(file, HEALTH)
    assert min(sides) <= tier_by_rules(file, HEALTH) <= max(sides)


def test_thresholds_default_to_quantiles_of_the_linked_files():
    files = [Features(n, 2 * n, n / 10, 10 * n, n / 100) for n in range(1, 11)] + [
        Features(0, 0, 0, 0, 0)
    ] * 50
    assert limits_for(files, Thresholds()) == Limits(7, 4, 8, 14, 70, 0.7, 0.09)
    assert limits_for(files, Thresholds(in_lower=0, closeness=0.5)) == Limits(0, 4, 8, 14, 70, 0.5, 0.09)

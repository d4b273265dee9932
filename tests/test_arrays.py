"""The array steps that stand in for slower ones of NumPy's."""

import numpy as np

from kosoado.core.arrays import first_that_holds, group_starts, is_any_of, look_up, per_group


def test_the_first_case_that_holds_gives_the_value():
    numbers = np.arange(7)
    cases = [(numbers % 3 == 0, 30), (numbers % 2 == 0, 20)]
    assert first_that_holds(cases, -1).tolist() == [30, -1, 20, 30, 20, -1, 30]
    assert first_that_holds([(numbers == 0, 0.5)], 0.0).tolist() == [0.5, *[0] * 6]


def test_a_value_is_any_of_a_few():
    assert is_any_of(np.array([-2, 0, 5]), [5, -2]).tolist() == [True, False, True]
    assert is_any_of(np.array([1, 2]), []).tolist() == [False, False]


def test_keys_that_are_missing_at_either_end_take_the_default():
    keys, values = np.array([2, 4]), np.array([20, 40])
    assert look_up(keys, values, np.arange(1, 6), -1).tolist() == [-1, 20, -1, 40, -1]
    assert look_up(keys[:1], values[:1], np.arange(1, 4), -1).tolist() == [-1, 20, -1]


def test_there_may_be_no_groups():
    nothing = np.zeros(0, np.int64)
    assert group_starts(nothing).tolist() == per_group(np.add, nothing, nothing).tolist() == []

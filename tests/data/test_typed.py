import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backprop_explorer.data.typed import read_matrix, read_number
from backprop_explorer.messages.errors import InputError


@pytest.mark.parametrize(
    "text", ["-0.5", " −0,5 ", "-1/2", "-.5", "-5e-1", "-50%", "－０．５", "-½", "1 / -2", "-0,500"]
)
def test_ways_to_type_a_number(text):
    assert read_number(text) == -0.5


@pytest.mark.parametrize(
    "text", ["", "abc", "1_0", "nan", "inf", "1e999", "1/0", "1,000", "2²", "1½", "1.2.3", "1 2"]
)
def test_what_is_no_clear_number(text):
    with pytest.raises(InputError):
        read_number(text)


@pytest.mark.parametrize(
    "text",
    [
        "0.5\t-2\n3\t0.25\n",
        "\ufeff0,5\t−2\r\n3\t0,25\r\n\r\n",
        "0,5;-2\n3;0,25",
        "0,5 -2\n3 0,25",
        "0.5,-2\n3,0.25",
        "0.5, -2\n3, 1/4",
        "  0.5   -2\n  3     0.25",
        "[[ 0.5  -2.  ]\n [ 3.    0.25]]",
        "array([[ 5.0e-01, -2.0e+00],\n       [ 3.0e+00,  2.5e-01]], dtype=float32)",
        "Parameter containing:\ntensor([[ 0.50, -2.00],\n [ 3.00,  0.25]], requires_grad=True)",
        "np.array([[0.5,-2],[3,0.25]])",
        "[[0.5\n -2]\n [3\n 0.25]]",
        "[0.5 -2; 3 0.25]",
        "W = [0.5 -2; 3 0.25];",
        "W1 = np.array([[0.5, -2], [3, 0.25]])",
        "W =\n\n    0.5000   -2.0000\n    3.0000    0.2500\n\n",
        "ans =\n\n   1.0e-02 *\n\n   50  -200\n  300    25\n",
        "W =\n\n  Column 1\n\n  0.5\n  3\n\n  Column 2\n\n  -2\n  0.25\n",
    ],
)
def test_ways_to_paste_a_matrix(text):
    assert read_matrix(text) == [[0.5, -2], [3, 0.25]]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1\t2\n3", "Row 2 has length 1"),
        ("1\t\t2", "Row 1, column 2"),
        ("w1\tw2\n1\t2", "Row 1, column 1 holds “w1”"),
        (str(np.zeros((100, 100))), "shortened"),
        ("1,234\t5", "could be 1234 or 1.234"),
        (" \n", "no number"),
        ("1\n" * 2_500_000, "up to 100,000 rows"),
        ("1 " * 2_500_000, "4,096 columns"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_paste_names_its_cause(text, said):
    with pytest.raises(InputError, match=said):
        read_matrix(text)


@given(st.integers(0, 10**6), st.integers(1, 25), st.integers(1, 25), st.sampled_from([str, repr]))
def test_numpy_printouts_are_read_back(seed, rows, columns, printed):
    matrix = np.random.default_rng(seed).normal(size=(rows, columns)) * 10.0 ** (seed % 7 - 3)
    np.testing.assert_allclose(read_matrix(printed(matrix)), matrix, rtol=1e-4)

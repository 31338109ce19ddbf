"""NumPy's own products and their stand-ins, against einsum."""

import runpy

import numpy as np
import pytest

from lectures_lib import _linalg

STACKS = [((), ()), ((5,), (5,)), ((), (5,)), ((5,), ()), ((3,), (3,)), ((2, 1), (6,)), ((0,), ())]


@pytest.fixture(params=["this NumPy", "NumPy before 2.2"])
def products(request, monkeypatch):
    if request.param == "NumPy before 2.2":
        monkeypatch.delattr(np, "matvec", raising=False)
        monkeypatch.delattr(np, "vecmat", raising=False)
    return runpy.run_path(_linalg.__file__)


@pytest.mark.parametrize(("rows", "columns"), [(3, 4), (3, 3), (1, 1)])
@pytest.mark.parametrize(("matrices", "vectors"), STACKS)
def test_products_agree_with_einsum(products, matrices, vectors, rows, columns):
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(*matrices, rows, columns))
    left, right = rng.normal(size=(*vectors, rows)), rng.normal(size=(*vectors, columns))
    for product, expected in [
        (products["matvec"](matrix, right), np.einsum("...ij,...j->...i", matrix, right)),
        (products["vecmat"](left, matrix), np.einsum("...i,...ij->...j", left, matrix)),
    ]:
        np.testing.assert_allclose(product, expected, atol=1e-12, strict=True)


def test_products_take_lists_and_refuse_a_wrong_length(products):
    assert products["matvec"]([[1, 2], [3, 4]], [1, 10]).tolist() == [21, 43]
    assert products["vecmat"]([1, 10], [[1, 2], [3, 4]]).tolist() == [31, 42]
    with pytest.raises(ValueError, match="mismatch"):
        products["matvec"](np.ones((2, 3)), [1])
    with pytest.raises(ValueError, match="mismatch"):
        products["vecmat"]([1], np.ones((2, 3)))

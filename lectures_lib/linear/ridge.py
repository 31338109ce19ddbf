"""Ridge regression, one observation at a time, for many models at once."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib._arguments import POSITIVE, Floats, number, whole
from lectures_lib._linalg import matvec, vecmat


class Ridge:
    """The estimate θ̂ = A⁻¹ Σ x r, where A = λI + Σ x xᵀ, updated in O(d²).

    It keeps a square root of A⁻¹ instead of A⁻¹ (Potter's form of the Sherman-Morrison update).
    Rounding then cannot make a variance negative, and a Gaussian draw needs no factorisation.

    Parameters
    ----------
    dim : d, the number of features
    ridge : λ > 0
    shape : how many independent models there are, such as (runs,) or (runs, arms)

    Attributes
    ----------
    theta : (*shape, d) the estimate
    root : (*shape, d, d) a matrix with root @ rootᵀ = A⁻¹
    log_det_ratio : (*shape,) log(det A / det λI)

    Examples
    --------
    >>> model = Ridge(dim=2)
    >>> model.update([1, 0], 1)
    >>> model.theta.tolist(), model.width([[0, 1]]).tolist()
    ([0.5, 0.0], [1.0])
    """

    def __init__(self, dim: int, ridge: float = 1.0, shape: tuple[int, ...] = ()) -> None:
        self.dim, self.ridge = whole("dim", dim), number("ridge", ridge, POSITIVE)
        self.theta = np.zeros((*shape, self.dim))
        # The roots of a run's models lie side by side, as one matrix for `width_of_all`.
        self.root = np.moveaxis(
            np.zeros((*shape[:1], self.dim, *shape[1:], self.dim)), len(shape[:1]), -2
        )
        self.root[...] = np.eye(self.dim) / math.sqrt(self.ridge)
        self.log_det_ratio = np.zeros(shape)

    def update(self, x: ArrayLike, rewards: ArrayLike, which: Any = ...) -> None:
        """Give every model, or those that `which` indexes, one x (…, d) and its reward (…).

        With a model for each run and arm, `which` is `(np.arange(runs), arms)`.
        """
        x, root, theta = np.asarray(x), self.root[which], self.theta[which]
        v = vecmat(x, root)
        direction = matvec(root, v)  # A⁻¹x
        spread = 1 + np.vecdot(v, v)  # 1 + xᵀA⁻¹x
        surprise = rewards - np.vecdot(x, theta)
        self.theta[which] = theta + direction * (surprise / spread)[..., None]
        shrink = direction / (spread + np.sqrt(spread))[..., None]
        self.root[which] = root - np.einsum("...i,...j->...ij", shrink, v)
        self.log_det_ratio[which] += np.log(spread)

    def predict(self, points: ArrayLike) -> Floats:
        """xᵀθ̂ for each model and each of k points: (*shape, k, d) or (k, d) → (*shape, k)."""
        prediction: Floats = (np.asarray(points) @ self.theta[..., None])[..., 0]
        return prediction

    def width(self, points: ArrayLike) -> Floats:
        """√(xᵀA⁻¹x), with the shapes of `predict`."""
        v = np.asarray(points) @ self.root
        width: Floats = np.sqrt(np.einsum("...i,...i->...", v, v))
        return width

    def predict_of_all(self, x: Floats) -> Floats:
        """xᵀθ̂ for k models that share each x: with shape (runs, k), (runs, d) → (runs, k)."""
        prediction: Floats = matvec(self.theta, x)
        return prediction

    def width_of_all(self, x: Floats) -> Floats:
        """√(xᵀA⁻¹x), with the shapes of `predict_of_all`."""
        v = x[:, None] @ self.root.swapaxes(1, 2).reshape(len(self.root), self.dim, -1)
        width: Floats = np.sqrt((v * v).reshape(-1, self.dim) @ np.ones(self.dim))
        return width.reshape(len(x), -1)

    def solve(self, b: ArrayLike) -> Floats:
        """A⁻¹b for each model: (*shape, d) → (*shape, d)."""
        solution: Floats = matvec(self.root, vecmat(np.asarray(b), self.root))
        return solution

    def draw(self, spread: ArrayLike, rng: np.random.Generator) -> Floats:
        """One θ from N(θ̂, spread² A⁻¹) for each model: (*shape, d)."""
        noise = matvec(self.root, rng.standard_normal(self.theta.shape))
        theta: Floats = self.theta + np.asarray(spread)[..., None] * noise
        return theta

    def distance(self, theta: ArrayLike) -> Floats:
        """‖theta − θ̂‖ in the norm of A: (*shape,). It takes O(d³), and no agent needs it."""
        error = (np.asarray(theta) - self.theta)[..., None]
        distance: Floats = np.linalg.norm(np.linalg.solve(self.root, error), axis=(-2, -1))
        return distance

    @property
    def gram(self) -> Floats:
        """The matrix A: (*shape, d, d). It takes O(d³), and no agent needs it."""
        inverse = np.linalg.inv(self.root)
        gram: Floats = inverse.mT @ inverse
        return gram

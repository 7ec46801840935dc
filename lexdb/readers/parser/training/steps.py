"""How weights follow their gradients: Muon for the layers' matrices, and Adam for rows of the embeddings."""

import numpy as np

from lexdb.kernels import kernel
from lexdb.readers.parser.layers import Floats, Ints

MOMENTUM = 0.9
#: The coefficients of Jordan's Newton-Schulz iteration, which brings all singular values near 1.
_QUINTIC, _ITERATIONS = (3.4445, -4.7750, 2.0315), 4
_KEEP, _KEEP_SQUARE, _ONE, _TINY = np.array([0.8, 0.99, 1, 1e-4], np.float32)


def _orthogonal(matrix: Floats) -> Floats:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    x: Floats = matrix / (np.linalg.norm(matrix) + _TINY)
    for _ in range(_ITERATIONS):
        square = x @ x.T
        x = linear * x + (cubic * square + quintic * (square @ square.T)) @ x
    return x


def step_matrix(matrix: Floats, velocity: Floats, gradient: Floats, rate: float, decay: float) -> None:
    """Move a matrix so that each of its directions changes about equally."""
    velocity *= MOMENTUM
    velocity += gradient
    matrix *= 1 - rate * decay
    matrix -= rate * max(matrix.shape) ** 0.5 * _orthogonal(gradient + MOMENTUM * velocity)


@kernel
def step_rows(table: Floats, moments: Floats, gradients: Floats, rows: Ints, rate: np.float32) -> None:
    """Move these rows only, and clear their gradients. `moments` holds means and mean squares."""
    for row in rows:
        values, gradient, mean, square = table[row], gradients[row], moments[0, row], moments[1, row]
        for i in range(len(values)):
            mean[i] = _KEEP * mean[i] + (_ONE - _KEEP) * gradient[i]
            square[i] = _KEEP_SQUARE * square[i] + (_ONE - _KEEP_SQUARE) * gradient[i] * gradient[i]
            values[i] -= rate * mean[i] / (np.sqrt(square[i]) + _TINY)
            gradient[i] = 0

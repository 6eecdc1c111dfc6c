"""Non-negative least squares."""

import numpy as np

from shatterlab.engine.lab import Floats

from .decimals import ROUNDING

_FEW_EQUATIONS = 50  # these are solved sooner than scipy's solver, which is far quicker for many, can be imported


def nonnegative_least_squares(columns: Floats, target: Floats) -> Floats:
    """The weights, none below 0, that bring the columns' sum nearest to the target. Both have entries of size 1."""
    if len(target) <= _FEW_EQUATIONS:
        return _lawson_hanson(columns, target)
    from scipy.optimize import nnls

    try:
        return np.asarray(nnls(columns, target, maxiter=30 * columns.shape[1])[0])
    except RuntimeError:  # rounding sent it in circles; zeros prove nothing
        return np.zeros(columns.shape[1])


def _lawson_hanson(columns: Floats, target: Floats) -> Floats:
    weights, used = np.zeros(columns.shape[1]), np.zeros(0, np.int64)
    residual = target
    for _ in range(30 * len(target)):  # rounding could send it in circles
        gains = residual @ columns
        gains[used] = 0
        if gains[joining := gains.argmax()] <= 0 or len(used) == len(target):
            break
        used = np.append(used, joining)
        basis, upper = np.linalg.qr(columns[:, used])
        if abs(upper[-1, -1]) < 10 * ROUNDING or (best := np.linalg.solve(upper, target @ basis))[-1] <= 0:
            break  # the gain was only rounding
        while (negative := (best < 0).nonzero()[0]).size:  # go until a weight reaches 0, and drop that column
            now = weights[used]
            shares = now[negative] / (now[negative] - best[negative])
            weights[used] = np.maximum(0, now + shares.min() * (best - now))
            weights[used[leaving := negative[shares.argmin()]]] = 0
            used = np.delete(used, leaving)
            basis, upper = np.linalg.qr(columns[:, used])
            best = np.linalg.solve(upper, target @ basis)
        weights[used] = best
        residual = target - basis @ (target @ basis)
        residual -= basis @ (residual @ basis)  # a second time, or rounding would swamp a small residual's direction
    return weights

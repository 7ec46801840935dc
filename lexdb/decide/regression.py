"""The two regressions fitted to a dictionary. Each is drawn towards a prior, to survive thin data."""

import numpy as np
from scipy import optimize, special

from lexdb.decide.statistics import Floats

STEPS, TOLERANCE = 50, 1e-4


def logistic(features: Floats, label: Floats, weight: Floats, prior: Floats, stiffness: Floats) -> Floats:
    """The weights of a logistic regression under a normal prior, by Newton's method with step halving."""

    def loss(weights: Floats) -> float:
        odds = features @ weights
        return float(weight @ (np.logaddexp(0, odds) - label * odds) + stiffness @ (weights - prior) ** 2 / 2)

    weights = prior
    for _ in range(STEPS):
        chance = special.expit(features @ weights)
        slope = (weight * (chance - label)) @ features + stiffness * (weights - prior)
        rooted = features * np.sqrt(weight * chance * (1 - chance))[:, None]
        step = np.linalg.solve(rooted.T @ rooted + np.diag(stiffness), slope)
        if step @ slope < TOLERANCE:
            break
        before = loss(weights)
        while loss(weights - step) > before:
            step /= 2
        weights = weights - step
    return weights


def gamma_poisson(sources: Floats, count: Floats, prior: Floats) -> Floats:
    """Fit `count` as Poisson around `sources @ rates`, times a gamma factor that differs from row to row.

    The result, like `prior`, holds the rates and then the gamma's shape.
    """
    centre = np.log(prior)

    def loss(logs: Floats) -> tuple[float, Floats]:
        rates, shape = np.exp(logs[:-1]), np.exp(logs[-1])
        mean = sources @ rates
        quiet = np.log(shape / (shape + mean))
        likelihood = special.gammaln(count + shape) - special.gammaln(shape) + shape * quiet
        likelihood += count * np.log(mean / (shape + mean))
        surplus = (count - mean) / (shape + mean)
        by_shape = special.digamma(count + shape) - special.digamma(shape) + quiet - surplus
        slope = np.append((shape * surplus / mean) @ sources * rates, shape * by_shape.sum())
        return ((logs - centre) ** 2).sum() / 2 - likelihood.sum(), logs - centre - slope

    return np.asarray(np.exp(optimize.minimize(loss, centre, jac=True, method="L-BFGS-B").x))

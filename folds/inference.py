"""Property inference from complex similarities: equations 2 and 13 to 15 of Sullivan (2023)."""

import numpy as np

from folds.equations import truth


def infer(
    similarities: np.ndarray, known_values: np.ndarray, n: int = 25, floor: float = 0.15
) -> np.ndarray:
    """Each unknown word's estimate of each property, between 0 and 1. Axes: (unknown, property).

    Args:
        similarities: The complex sim(u, w) of equation 1. Axes: (unknown, known).
        known_values: The known words' properties. Axes: (known, property).
        n: How many of the most related known words are used.
        floor: An estimate below this becomes 0.
    """
    properties = complex_properties(np.asarray(known_values, dtype=np.float64))
    estimates = np.zeros((len(similarities), properties.shape[1]), np.complex128)
    for unknown, row in enumerate(similarities):
        nearest = most_related(row, n)
        estimates[unknown] = estimate(row[nearest], properties[nearest])
    return floored(estimates, floor)


def most_related(similarities: np.ndarray, n: int) -> np.ndarray:
    """Kₙ(u): the `n` known words of greatest Ω, the magnitude of their `similarities`."""
    return np.argsort(-np.abs(similarities), kind="stable")[:n]


def estimate(similarities: np.ndarray, properties: np.ndarray) -> np.ndarray:
    """P(u) = Σ abs(C(F(w)) · sim(u, w)), where abs(a + bi) = |a| + |b|i (equation 2).

    `similarities` has axes (known,), and the complex `properties` have (known, property).
    """
    rotated = properties * similarities[:, None]
    return np.abs(rotated.real).sum(axis=0) + 1j * np.abs(rotated.imag).sum(axis=0)


def complex_properties(values: np.ndarray) -> np.ndarray:
    """C(F(w)) of `values`: i for an absent property, and β for any other (equation 13)."""
    properties = np.full(values.shape, 1j)
    present = values != 0
    properties[present] = on_unit_circle(values[present])
    return properties


def on_unit_circle(values: np.ndarray) -> np.ndarray:
    """β(z) = ((1 + z) + (1 − z)i) / |(1 + z) + (1 − z)i| of `values` (equation 14)."""
    point = (1 + values) + (1 - values) * 1j
    return point / np.abs(point)


def floored(estimates: np.ndarray, floor: float) -> np.ndarray:
    """r(P(u)) of `estimates` where it reaches the `floor`, and otherwise 0 (equation 15)."""
    values = truth(estimates)
    return np.where(values >= floor, values, 0.0)

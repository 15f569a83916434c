"""Property inference from complex similarities: equations 2 and 13 to 15 of Sullivan (2023)."""

import numpy as np

from folds.equations import truth


def infer(
    similarities: np.ndarray, known_values: np.ndarray, n: int = 25, floor: float = 0.15
) -> np.ndarray:
    """Each unknown word's (row) estimate of each property (column), between 0 and 1.

    `similarities[u, w]` is sim(u, w) for a known word w, whose properties are `known_values[w]`.
    """
    properties = complex_properties(np.asarray(known_values, dtype=np.float64))
    estimates = np.zeros((len(similarities), properties.shape[1]), np.complex128)
    for unknown, row in enumerate(similarities):
        nearest = most_related(row, n)
        estimates[unknown] = estimate(row[nearest], properties[nearest])
    return floored(estimates, floor)


def most_related(similarities: np.ndarray, n: int) -> np.ndarray:
    """Kₙ(u): the n known words of greatest Ω, which is the magnitude of the similarity."""
    return np.argsort(-np.abs(similarities), kind="stable")[:n]


def estimate(similarities: np.ndarray, properties: np.ndarray) -> np.ndarray:
    """P(u) = Σ abs(C(F(w)) · sim(u, w)), where abs(a + bi) = |a| + |b|i (equation 2)."""
    rotated = properties * similarities[:, None]
    return np.abs(rotated.real).sum(axis=0) + 1j * np.abs(rotated.imag).sum(axis=0)


def complex_properties(values: np.ndarray) -> np.ndarray:
    """C(F(w)): i for an absent property, and β of the value for any other (equation 13)."""
    properties = np.full(values.shape, 1j)
    present = values != 0
    properties[present] = on_unit_circle(values[present])
    return properties


def on_unit_circle(values: np.ndarray) -> np.ndarray:
    """β(z) = ((1 + z) + (1 − z)i) / |(1 + z) + (1 − z)i| (equation 14)."""
    point = (1 + values) + (1 - values) * 1j
    return point / np.abs(point)


def floored(estimates: np.ndarray, floor: float) -> np.ndarray:
    """r(P(u)) where it reaches the floor, and otherwise 0 (equation 15)."""
    values = truth(estimates)
    return np.where(values >= floor, values, 0.0)

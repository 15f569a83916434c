"""The parameters of FDS. Named tuples are pytrees, and open without JAX."""

from typing import Any, NamedTuple

Array = Any  # NumPy's when stored, JAX's when trained


class Predicates(NamedTuple):
    """One row a predicate. A training step touches only the rows in its batch."""

    weights: Array  # (predicate, unit + hidden unit)
    bias: Array  # (predicate,)

    def rows(self, words: Array) -> "Predicates":
        return Predicates(self.weights[words], self.bias[words])


class Shared(NamedTuple):
    """Everything whose size does not depend on the vocabulary."""

    links: tuple[Array, ...]  # for each label, (head's unit, dependent's unit)
    unit_bias: Array  # (unit,)
    hidden: Array  # (unit, hidden unit): the hidden layer that all semantic functions share


class Parameters(NamedTuple):
    predicates: Predicates
    shared: Shared

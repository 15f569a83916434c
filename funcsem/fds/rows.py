"""Parameters with a row for each predicate, of which a training step touches only a few."""

from flax import nnx


class Rows(nnx.Param):
    """A parameter whose first axis is the predicate.

    In training, a module holds only the rows that the batch needs, and the batch's words are
    numbered to match. So a module indexes its rows by the words that it is given, and nothing else.
    """

"""The likelihood of a hidden word given the rest of its text, measured alike for every preset."""

import jax
import jax.numpy as jnp
from jax import Array, lax

from funcsem.fds.arrays import Scalar
from funcsem.fds.messages import Graphs
from funcsem.fds.module import Fds
from funcsem.fds.semantics import log_choice


@jax.jit
def held_out_log_likelihood(model: Fds, frequencies: Array, batches: Graphs) -> Scalar:
    """The mean over affirmed nodes of log P(word | its mean entity), in nats.

    The entity is inferred without the word, and Z(x) is summed over the vocabulary. So this is
    the log of a distribution that sums to 1, with nothing sampled.

    Args:
        model: The whole model.
        frequencies: (word,): f_c.
        batches: Stacked graphs.
    """

    def of_passage(passage: tuple[Array, Array, Array]) -> Scalar:
        words, entities, scored = passage

        def total() -> Scalar:
            return log_choice(model.semantics, frequencies, words, entities).sum(where=scored)

        return lax.cond(scored.any(), total, lambda: jnp.zeros(()))

    def of_batch(graphs: Graphs) -> Scalar:
        nodes = (graphs.word, model.mean_entities(graphs), graphs.affirmed)
        # Four passages at a time make an efficient product with the whole vocabulary.
        pieces = tuple(part.reshape(-1, 4 * graphs.passage, *part.shape[1:]) for part in nodes)
        return lax.map(of_passage, pieces).sum()

    return lax.map(of_batch, batches).sum() / batches.affirmed.sum()

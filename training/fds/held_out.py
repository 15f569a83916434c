"""The likelihood of a hidden word given its neighbours, measured alike for every preset."""

from functools import partial

import jax
import jax.numpy as jnp
from jax import Array

from funcsem.fds.entities import Entities
from funcsem.fds.parameters import Parameters
from funcsem.fds.semantics import all_logits, exact_log_choice, features
from funcsem.fds.situations import centred, link_fields
from training.fds.batches import Batch

SAMPLES = 8


@partial(jax.jit, static_argnames=("space", "sizes", "samples"))
def held_out_log_likelihood(
    space: Entities,
    sizes: tuple[int, ...],
    parameters: Parameters,
    sharpness: float,
    frequencies: Array,
    batch: Batch,
    samples: int = SAMPLES,
) -> Array:
    """The mean over affirmed nodes of log P(word | neighbours' words), in nats.

    Neighbours' entities are sampled from their words, and the node's own from the RBM given
    those. P(word | entity) is exact over the vocabulary, and is averaged over the samples.
    """
    table, shared = parameters
    word_field = sharpness * table.weights[batch.word, : space.dimensions]

    def one_sample(key: Array) -> Array:
        neighbour_key, own_key = jax.random.split(key)
        senders = centred(space, space.sample(neighbour_key, word_field)) * ~batch.denied[:, None]
        field = link_fields(shared, senders, batch.head, batch.dependent, sizes)
        seen = features(shared, space.sample(own_key, field))
        return exact_log_choice(all_logits(table, seen), frequencies, batch.word)

    scores = jax.lax.map(one_sample, jax.random.split(jax.random.key(0), samples))
    return (jax.nn.logsumexp(scores, axis=0) - jnp.log(samples)).mean(where=~batch.denied)

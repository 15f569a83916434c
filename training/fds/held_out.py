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

SAMPLES = 4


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
    those. P(word | entity) is exact over the vocabulary, and is averaged over the samples. The
    node's entity is importance-sampled towards its word: plain samples would seldom fit it.
    """
    table, shared = parameters
    weights = table.weights[batch.word, : space.dimensions]

    def one_sample(key: Array) -> Array:
        neighbour_key, own_key = jax.random.split(key)
        senders = centred(space, space.sample(neighbour_key, sharpness * weights))
        senders *= ~batch.denied[:, None]
        field = link_fields(shared, senders, batch.head, batch.dependent, sizes)
        entities = space.sample(own_key, field + weights)
        tilt = space.log_partition(field + weights) - space.log_partition(field)
        logits = all_logits(table, features(shared, entities))
        chosen = exact_log_choice(logits, frequencies, batch.word)
        return chosen + tilt - (weights * entities).sum(axis=1)

    scores = jax.lax.map(one_sample, jax.random.split(jax.random.key(0), samples))
    return (jax.nn.logsumexp(scores, axis=0) - jnp.log(samples)).mean(where=~batch.denied)

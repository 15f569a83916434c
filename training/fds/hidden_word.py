"""The hidden-word estimator: predict each node's word from the rest of its graph."""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
from jax import Array, lax

from funcsem.fds.entities import Entities
from funcsem.fds.parameters import Parameters
from funcsem.fds.semantics import features, log_choice, own_logits, rival_logits
from funcsem.fds.situations import centred, link_fields
from training.fds.estimate import Chains, Estimate, Observed
from training.fds.settings import FdsSettings


def objective(
    parameters: Parameters,
    key: Array,
    space: Entities,
    settings: FdsSettings,
    sizes: Sequence[int],
    observed: Observed,
) -> Array:
    """Σ log P(word | its mean entity given sampled neighbours); log(1 − t) for a denied word."""
    table, shared = parameters
    own = table.rows(observed.rows)
    word_field = settings.sharpness * own.weights[:, : space.dimensions]
    neighbours = space.marginals(word_field)
    if settings.entity_samples:  # straight through: the samples forwards, their mean backwards
        sampled = space.sample(key, word_field, settings.entity_samples)
        neighbours += lax.stop_gradient(sampled - neighbours)
    # That a word is false of an entity says next to nothing about the entity.
    senders = centred(space, neighbours) * ~observed.denied[:, None]
    field = link_fields(shared, senders, observed.head, observed.dependent, sizes)
    seen = features(shared, space.marginals(field))
    logits = own_logits(own, seen)
    others = rival_logits(table.rows(observed.candidates), seen)
    chosen = log_choice(logits, others, observed.rivals)
    scores = jnp.where(observed.denied, jax.nn.log_sigmoid(-logits), chosen)
    return jnp.where(observed.present, scores, 0).sum()


def estimate(
    key: Array,
    space: Entities,
    settings: FdsSettings,
    sizes: Sequence[int],
    parameters: Parameters,
    chains: Chains,
    observed: Observed,
) -> Estimate:
    total, gradient = jax.value_and_grad(objective)(
        parameters, key, space, settings, sizes, observed
    )
    return Estimate(gradient, chains, {"loss": -total / observed.present.sum()})

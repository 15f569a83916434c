"""Semantic functions t_c(x), and the choice of a word given an entity."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from funcsem.fds.parameters import Array, Predicates, Shared


class Rivals(NamedTuple):
    """The terms of Z(x) = Σ f_c t_c(x) for a batch: a node's own word, and its candidates."""

    own_weight: Array  # (node,)
    weights: Array  # (node, candidate); zero where the candidate is the node's own word


def features(shared: Shared, entities: Array) -> Array:
    """What a semantic function sees: the entity, then the hidden layer if there is one."""
    return jnp.concatenate([entities, jnp.tanh(entities @ shared.hidden)], axis=-1)


def own_logits(predicates: Predicates, seen: Array) -> Array:
    """The logit of t_c(x) for row i's predicate and row i's features."""
    return (predicates.weights * seen).sum(axis=-1) - predicates.bias


def all_logits(predicates: Predicates, seen: Array) -> Array:
    """The logit of t_c(x) for every pair: (entity, predicate)."""
    return seen @ predicates.weights.T - predicates.bias


def rival_logits(candidates: Predicates, seen: Array) -> Array:
    """The logits (entity, candidate), where each equal run of entities has its own candidates."""
    groups = len(candidates.bias)
    runs = seen.reshape(groups, len(seen) // groups, seen.shape[1])
    return jax.vmap(all_logits)(candidates, runs).reshape(len(seen), -1)


def log_choice(own: Array, others: Array, rivals: Rivals) -> Array:
    """log P(c | x) = log f_c t_c(x) / Z(x), from the logits of the own word and the candidates."""
    chosen = jnp.log(rivals.own_weight) + jax.nn.log_sigmoid(own)
    rest = (rivals.weights * jax.nn.sigmoid(others)).sum(axis=-1)
    return chosen - jnp.logaddexp(chosen, jnp.log(rest + 1e-30))


def exact_log_choice(logits: Array, frequencies: Array, words: Array) -> Array:
    """log P(c | x) with Z(x) summed over the vocabulary, from logits (entity, predicate)."""
    own = jnp.take_along_axis(logits, words[:, None], axis=1)[:, 0]
    normaliser = jax.nn.sigmoid(logits) @ frequencies
    return jnp.log(frequencies[words]) + jax.nn.log_sigmoid(own) - jnp.log(normaliser)

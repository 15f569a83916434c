"""Every design choice of FDS, as a setting. The defaults are the `fds` preset."""

from typing import Literal, Self

from pydantic import Field, model_validator

from funcsem.space import SpaceSettings


class FdsSettings(SpaceSettings):
    seed: int = Field(default=0, ge=0, lt=2**31)

    # Data
    graphs: Literal["whole", "svo"] = "whole"
    min_count: int = Field(default=5, ge=1)
    labels: int = Field(
        default=24, ge=2, le=256, description="Link matrices; rarer labels share the last"
    )
    negation: bool = Field(default=True, description="Denied words count as false")
    subsample: float = Field(
        default=1e-4, ge=0, description="Thin out words above this share; 0 for none"
    )

    # Model
    dimensions: int = Field(default=512, ge=2, le=8192, description="D, the units of an entity")
    cardinality: int = Field(default=64, ge=1, description="C, the units that are on")
    constraint: Literal["block", "global"] = "block"
    hidden: int = Field(
        default=0, ge=0, le=8192, description="Hidden units of the semantic functions"
    )
    non_negative: bool = False
    sharpness: float = Field(
        default=2.0, gt=0, description="γ in a word's entities, q(x) ∝ exp(γ w·x)"
    )

    # Start
    initialisation: Literal["counts", "random"] = "counts"
    initial_scale: float = Field(
        default=0.25, gt=0, description="The spread of a predicate's weights"
    )
    initial_bias: float = 7.0
    initial_links: float = Field(default=14.0, ge=0, description="From counts; 0 for a uniform RBM")

    # Estimator
    estimator: Literal["hidden-word", "four-term"] = "hidden-word"
    candidates: int = Field(
        default=96, ge=3, le=8192, description="The most words in an estimate of Z(x)"
    )
    entity_samples: int = Field(
        default=8, ge=0, le=64, description="hidden-word: 0 takes the exact mean"
    )
    entity_steps: int = Field(default=10, ge=1, description="four-term: Metropolis-Hastings steps")
    negatives: int = Field(default=5, ge=1, description="four-term: negative predicates a node")
    graphs_per_negative: int = Field(
        default=8, ge=1, description="four-term: for each negative situation"
    )

    # Optimiser
    optimiser: Literal["adagrad", "adam", "sgd"] = "adagrad"
    learning_rate: float = Field(default=0.05, ge=0, description="For the semantic functions")
    link_learning_rate: float = Field(default=0.005, ge=0, description="For the shared parameters")
    epochs: float = Field(default=1.0, ge=0)
    batch_size: int = Field(default=6144, ge=48, description="Nodes; less on a small corpus")
    checkpoint_steps: int = Field(default=1000, ge=1)

    centre: bool = True
    csls: int = Field(default=10, ge=0)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.cardinality >= self.dimensions:
            raise ValueError("cardinality must be less than dimensions")
        if self.constraint == "block" and self.dimensions % self.cardinality:
            raise ValueError(
                f"With blocks, dimensions ({self.dimensions}) must be a multiple of "
                f"cardinality ({self.cardinality})"
            )
        if self.estimator == "four-term" and self.graphs != "svo":
            raise ValueError('The four-term estimator needs graphs = "svo"')
        return self

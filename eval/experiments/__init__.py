"""Whole experiments: `run`, `ablate` and `demo`."""

from eval.experiments.ablation import ablate
from eval.experiments.runner import run
from eval.experiments.tour import demo

__all__ = ["ablate", "demo", "run"]

"""The contexts behind a similarity or a link, with the sentences that they came from."""

from folds.explain.explainer import Explainer
from folds.explain.results import Explanation, Occurrence, Reason

__all__ = ["Explainer", "Explanation", "Occurrence", "Reason"]

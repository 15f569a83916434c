"""Names for arrays by their axes. A `unit` axis has the entity space's `width`."""

from typing import Annotated

from jax import Array

Key = Annotated[Array, "a JAX random key"]
Scalar = Annotated[Array, "no axes"]
Words = Annotated[Array, "node: a row of the model's tables"]
NodeValues = Annotated[Array, "node"]
Fields = Annotated[Array, "node unit: h, in P(x) ∝ exp(h·x)"]
Entities = Annotated[Array, "node unit: entities, or their means"]
Candidates = Annotated[Array, "group candidate: rows of the model's tables"]
CandidateValues = Annotated[Array, "node candidate"]
Messages = Annotated[Array, "device message unit"]
Matrices = Annotated[Array, "role unit unit"]

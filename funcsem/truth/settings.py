"""The settings of the truth stage, which FDS and FoLDS share."""

from pydantic import Field

from funcsem.settings import Settings


class TruthSettings(Settings):
    """A mixin for the settings of a model that learns truth values."""

    truth: bool = Field(default=True, description="Learn truth values, so that `ask` works")
    truth_examples: int = Field(
        default=2000,
        ge=0,
        le=1_000_000,
        description="Held-out statements of each sort that calibrate the truth values",
    )

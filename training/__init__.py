"""Training: `train` fits any preset to a corpus."""

from training.preset import Job, Preset
from training.trainer import train

__all__ = ["Job", "Preset", "train"]

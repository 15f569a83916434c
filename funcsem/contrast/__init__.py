"""Which words are opposites: evidence from a corpus, which any model can draw on."""

from funcsem.contrast.opposition import Contrast, contrast_of

__all__ = ["Contrast", "contrast_of"]

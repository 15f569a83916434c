"""FoLDS: complex count vectors from a fuzzy model world."""

"""Training FDS: batches, estimators, the compiled step and the loop around it."""

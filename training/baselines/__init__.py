"""The models that ours are compared with, trained on the same corpus."""

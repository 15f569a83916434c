"""Benchmarks, experiments, ablations and the report."""

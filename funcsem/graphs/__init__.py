"""Graphs, their formats and logic, and the stored corpus."""

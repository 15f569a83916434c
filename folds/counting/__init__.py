"""Counting each word's contexts over a whole corpus."""

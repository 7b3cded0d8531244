"""Comparing the daily patterns' forest with neural networks, and letting one of those serve."""

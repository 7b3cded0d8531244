"""Randomised trials: who gets which arm, what could be detected, and what changed."""

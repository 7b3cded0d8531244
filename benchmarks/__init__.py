"""Measurements. Run each as `python -m benchmarks.NAME`; a missed target exits non-zero."""

"""The ex-post analysis. `analysis.analyze` runs all of it, and returns `findings.Findings`."""

"""The forecasting network in a study: training it, and what the analyst sees of it."""

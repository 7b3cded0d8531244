"""The memory task and the conjoint of Wastensteiner et al., with errors clustered by person."""

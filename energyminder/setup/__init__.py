"""From a fresh installation to an open study, and on to its close."""

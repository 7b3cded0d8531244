"""Whether the installation works: for a monitor, a terminal and the operator's page."""

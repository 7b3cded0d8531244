"""What the neural networks share. Everything here needs the extra `neural`."""

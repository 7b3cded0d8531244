"""The library of tips, and which of them fit a home."""

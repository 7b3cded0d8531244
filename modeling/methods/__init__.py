"""The statistics. Nothing here imports Django: frames and arrays in, frozen dataclasses out."""

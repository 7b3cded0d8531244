"""Reading files. Nothing here imports Django: bytes in, frames out."""

"""The log: its formats, and what is kept out of it."""

"""The log: its format, what is kept out of it, and the line for each request."""

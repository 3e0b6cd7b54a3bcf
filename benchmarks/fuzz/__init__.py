"""Fuzzing the parsers that read what users send. See docs/fuzzing.md."""

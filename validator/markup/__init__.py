"""Readers for reStructuredText and Markdown, and the blocks and spans that both produce."""

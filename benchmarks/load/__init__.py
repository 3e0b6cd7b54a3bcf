"""Precedent under load. docs/load.md gives the method."""

"""Prometheus metrics. Importing this package must not import the client: see `sharing`."""

"""Keeping a repository's reviews in step with GitHub. docs/reviews.md describes the order of the work."""

"""Checking the files of a checkout: settings, caching, baselines, diffs and fixes."""

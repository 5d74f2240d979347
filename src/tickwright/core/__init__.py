"""Errors, small value types, settings and the profiler."""

"""Errors, small value types and the profiler."""

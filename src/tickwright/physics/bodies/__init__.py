"""Rigid bodies and joints, and the step that moves them."""

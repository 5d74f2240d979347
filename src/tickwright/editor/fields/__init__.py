"""Widgets that edit one field each, chosen by its annotation."""

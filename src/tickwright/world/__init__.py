"""Entities and components, kept in columns."""

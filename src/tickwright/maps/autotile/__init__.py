"""Choosing tiles that fit their neighbours. It works on plain arrays, and needs no scene."""

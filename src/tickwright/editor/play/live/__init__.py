"""The running game's entities in the editor.

`watcher`, `rows`, `values` and `outlines` run in the game's process, and the rest in the editor's.
"""

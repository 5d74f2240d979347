"""Editing scripts and other text files, for those who have set no editor of their own."""

"""A game folder: its settings, its code and its plug-ins."""

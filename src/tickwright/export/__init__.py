"""Stand-alone builds of a game, made with PyInstaller."""

"""The export for browsers: a static folder with Pyodide, the engine and the game."""

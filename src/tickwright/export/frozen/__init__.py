"""The export for Linux and macOS, which PyInstaller makes of the Python that is running."""

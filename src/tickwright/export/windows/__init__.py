"""The export for Windows, which any system can make from a published Python and wheels."""

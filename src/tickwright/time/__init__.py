"""The frame clock and the fixed clock."""

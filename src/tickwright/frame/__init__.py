"""What a renderer is given."""

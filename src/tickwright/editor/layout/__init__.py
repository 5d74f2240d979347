"""Where the panels lie in the window, and how they fold away."""

"""Recording a play, and playing it again."""

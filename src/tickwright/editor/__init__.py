"""The scene editor behind `tickwright edit`."""

"""The sound device and gamepads."""

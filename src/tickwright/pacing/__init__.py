"""When frames run: real time, the display's refreshes and the frame limiter."""

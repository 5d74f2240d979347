"""The Help menu: the manual, the list of keys and the About box."""

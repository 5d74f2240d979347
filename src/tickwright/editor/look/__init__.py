"""The editor's colours, icons and small shared widgets."""

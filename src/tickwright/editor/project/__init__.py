"""The Project menu: settings, input bindings, new scripts and export."""

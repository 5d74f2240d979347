"""Tickwright measured beside its peers. Run them with `./dev bench`."""

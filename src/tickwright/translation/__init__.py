"""A game's texts in other languages, from gettext .po files in its folder `locale`."""

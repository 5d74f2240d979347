"""Makes the pictures, tilesets and sounds of the templates."""

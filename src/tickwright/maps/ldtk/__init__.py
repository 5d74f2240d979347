"""Reading LDtk projects into the model that Tiled maps have."""

"""Hot reload: changed code and assets are taken into a running game, between two frames."""

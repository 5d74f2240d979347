"""The bundled game. `game/` is an ordinary game folder: copy it to start a platformer of your own."""

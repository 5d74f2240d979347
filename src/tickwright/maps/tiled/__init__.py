"""Reading Tiled's files, XML and JSON alike, into one immutable model. Nothing here touches a game."""

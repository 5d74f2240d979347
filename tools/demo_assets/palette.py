"""Colour ramps, each from dark to light. They are daylight colours: the game's lighting makes it night."""

INK = "#171329"
SOIL = ("#1d1830", "#2c2139", "#45304a", "#654656", "#8a6360")
STONE = ("#262843", "#3f4463", "#5e6585", "#868fab", "#b9c2d4")
GRASS = ("#1b4446", "#27705a", "#46a35e", "#86d36a", "#cdf29a")
LEAF = ("#142f3d", "#1b4a4c", "#276c5c", "#429669", "#7cc585")
WOOD = ("#35222f", "#5c3836", "#8c583e", "#bd854f", "#e6ba76")
FIRE = ("#b8382f", "#f07a2e", "#ffc24a", "#fff3b8")
RED = ("#6b1f43", "#a82f45", "#e04f45", "#ff8c66")
SKIN = ("#e09a7e", "#ffd6ad")
VIOLET = ("#35205c", "#5b3594", "#8c58c9", "#c79bf2")
WATER = ("#101c45", "#172b60", "#25468a", "#4f83c4", "#b4dcf5")
WHITE = "#fffaf0"

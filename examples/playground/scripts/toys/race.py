"""Two cars race on a split screen: a camera follows each, and a third between them shows the whole road."""

import tickwright as tw

from .car import END, HULL, ROAD, Car, car, road
from .parts import GREEN, GRID_LAYER, HEIGHT, RED, WIDTH

FINISH, COUNTDOWN = 3880, 3
DRIVERS = (("Red", RED), ("Green", GREEN))


def band(top: float, height: float) -> tw.Rect:
    """Return a viewport that goes right across the screen."""
    return tw.Rect(0, top / HEIGHT, 1, height / HEIGHT)


class Race(tw.Script):
    """Counts down, times the cars, and draws what each camera shows of the race."""

    seconds: float = -COUNTDOWN

    def __init__(self, cars: list[Car], cameras: list[tw.Camera], overview: tw.Camera) -> None:
        self.cars, self.cameras, self.overview = cars, cameras, overview
        self.times: dict[int, float] = {}

    def fixed_update(self) -> None:
        self.seconds += self.time.delta_time
        for player, each in enumerate(self.cars):
            is_racing = self.seconds > 0 and player not in self.times
            each.drive(self.input.axis(f"Drive {player + 1}") if is_racing else 0)
            if is_racing and each.entity.x > FINISH:
                self.times[player] = self.seconds
                self.cameras[player].shake(8, 0.4)

    def draw(self, frame: tw.Frame) -> None:
        for square in range(24):  # Every camera sees what is drawn in the world.
            column, row = square % 2, square // 2
            color = "#ffffff" if (column + row) % 2 else "#12172b"
            frame.rect((FINISH + 12 * column, ROAD - 12 - 12 * row, 12, 12), color, layer=-1)
        for player, (name, color) in enumerate(DRIVERS):
            body = self.cars[player].entity
            with frame.only_for(self.cameras[player]):  # Each player's own car is in front.
                hull = [body.drawn_position + tw.Vec2(*at).rotated(body.drawn_rotation) for at in HULL]
                frame.polygon(hull, color, layer=1)
            with frame.only_for(self.overview):
                frame.circle(body.drawn_position - (0, 70), 28 - 10 * player, color, layer=3)
            view = self.cameras[player].screen_rect
            frame.rect((0, view.y if player else view.bottom - 2, WIDTH, 2), color, screen=True)
            keys = self.input.prompt(f"Drive {player + 1}")
            frame.text(f"{name}  ·  {keys}", (12, view.y + 8), color, size=16, weight=700, screen=True)
            clock = f"{self.times.get(player, max(self.seconds, 0)):.1f} s"
            frame.text(clock, (WIDTH - 12, view.y + 8), size=16, align="right", screen=True)
            if news := self.news(player):
                place = (view.center.x, view.y + 50)
                frame.text(news, place, color, size=48, weight=800, outline=3, pivot=(0.5, 0.5), screen=True)

    def news(self, player: int) -> str:
        if player in self.times:
            return "You win!" if self.times[player] == min(self.times.values()) else "Second"
        return str(int(1 - self.seconds)) if self.seconds < 0 else "Go!" if self.seconds < 1 else ""


def build(scene: tw.Scene) -> None:
    road(scene)
    scene.camera.viewport = band(44, 208)
    cameras = [scene.camera, scene.add_camera(band(302, 208))]
    cars = [car(scene, (260, ROAD - 40), color) for _, color in DRIVERS]
    for camera, each in zip(cameras, cars, strict=True):
        camera.zoom = 0.8
        camera.bounds = (0, -900, END, ROAD + 900 + 190)
        camera.follow(each.entity, smoothing=0.15, offset=(260, -20))

    overview = scene.add_camera(band(252, 50))
    overview.position, overview.zoom = (END / 2, ROAD - 70), WIDTH / END
    overview.background, overview.hidden_layers = "#12172b", [GRID_LAYER]
    scene.spawn(Race(cars, cameras, overview))

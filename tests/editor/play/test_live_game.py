"""The game's side of the live tree and inspector, in this process."""

import dataclasses
import json
import os

import msgspec
import pytest
from support import art
from support.game_folders import write_folder

import tickwright as tw
from tickwright.cli import main
from tickwright.crossing.edits import FieldEdit
from tickwright.editor.inspection import plain_kind
from tickwright.editor.model.catalogue import kind_from
from tickwright.editor.play.host import PlayHost
from tickwright.editor.play.live.wire import MARGIN, Change, Origin, Page, Span, Watch
from tickwright.editor.play.messages import PlayControl, PlayRequest
from tickwright.frame.triple_buffer import TripleBuffer
from tickwright.game.edits import is_editable
from tickwright.game.runtime import runtime_of
from tickwright.link.channel import LocalChannel
from tickwright.logic import Bricks
from tickwright.pacing.pacer import DueFrame
from tickwright.recording.encoder import Encoder, encode_header
from tickwright.recording.model import Extras
from tickwright.recording.reader import read_recording
from tickwright.recording.replay import Replay, open_recorded
from tickwright.scene_files.types import engine_types
from tickwright.world.entity import world_of

HERO = """
import enum
import tickwright as tw

class Mood(enum.Enum):
    CALM = 1
    ANGRY = 2

class Loud:
    def __repr__(self):
        raise SystemExit("the game's code has run")

class Hero(tw.Script):
    pace: float = 1.0
    mood: Mood = Mood.CALM
    tint: tw.Color = tw.Color(0, 0, 0)
    friend: tw.Entity | None = None
    stops: list[tw.Vec2] = []
    level: str = ""
    updates: int = 0
    reads: int = 0
    def on_start(self):
        self.secret, self.loud = 4, Loud()
    def fixed_update(self):
        self.entity.move(self.pace, 0)
    def update(self):
        self.updates += 1

class Wary(tw.Script):
    def __init__(self, health: int = 3):
        self._health, self.reads = health, 0
    @property
    def health(self):
        self.reads += 1
        return self._health
    @health.setter
    def health(self, health):
        self._health = 6 // health
"""
RULE = {
    "sensors": [{"type": "Delay", "ticks": 6}],
    "actuators": [{"type": "AddToProperty", "property": "rings"}],
}
LEAVE = {
    "sensors": [{"type": "Message", "subject": "go"}],
    "actuators": [{"type": "Scene", "action": "replace", "path": "scenes/other.json"}],
}
PARTS = [
    {"type": "Sprite", "size": [40, 20]},
    {"type": "hero:Hero"},
    {"type": "hero:Wary"},
    {"type": "Bricks", "properties": {"coins": 1, "lives": 3}, "kept": {"score": 5, "gems": 0}},
    {"type": "Text", "text": "hi", "markup": True},
]
BODY = [
    {"type": "CircleCollider", "radius": 5},
    {"type": "RigidBody"},
    {"type": "Bricks", "properties": {"rings": 0}, "rules": [RULE, LEAVE]},
]
ENTITIES = [
    {"id": "h", "name": "hero", "position": [100, 100], "components": PARTS, "children": [{"id": "c"}]},
    {"id": "b", "name": "ball", "position": [300, 50], "components": BODY},
]
HERO_KEY, BALL_KEY = (0, 1), (0, 3)


class Hosted:
    def __init__(self, folder, tape, **more):
        request = PlayRequest(str(folder), 5, None, "", mute=True, recording=str(tape), **more)
        self.host = PlayHost(request, LocalChannel.pair()[0])
        self.game, self.live, self.tape, self.heard = self.host.game, self.host._live, tape, []
        self.live._send = lambda name, data: self.heard.append(data)
        self.host._load()
        self.is_open = True

    def run(self, frames=1):
        for _ in range(frames):
            self.host.session.loop.on_due(DueFrame(1 / 60))

    def pause(self, is_paused=True):
        self.host._on_control(PlayControl(is_paused))

    def edit(self, part, field, value, keys=(), target=HERO_KEY):
        """Return why it is refused, if it is."""
        self.heard.clear()
        self.live.change(Change(target, part, 0, field, value, keys))
        self.run()
        return " ".join(text for _, text in self.heard)

    def page(self, **span):
        self.live.watch(Watch(Span(**{"height": 10} | span)))
        return Page.of(json.loads(self.live.report(is_paused=True)[0]))

    def details(self, key, origin=None):
        self.live.watch(Watch(None, key, origin, is_full=True))
        return json.loads(self.live.report(is_paused=True)[1])

    def close(self):
        if self.is_open:
            self.is_open = False
            self.host._finish()
            self.game.close()


@pytest.fixture
def folder(tmp_path):
    files = {
        "config/game.json": json.dumps({"startScene": "scenes/main.json"}),
        "scenes/main.json": json.dumps({"entities": ENTITIES}),
        "scenes/other.json": json.dumps({"entities": [{"id": "h", "name": "stranger"}]}),
        "scripts/hero.py": HERO,
    }
    made = write_folder(tmp_path / "game", files)
    for file in (made / "gem.png", tmp_path / "outside.png"):
        art.write_image(file)
    return made


@pytest.fixture
def hosted(folder, tmp_path):
    made = []

    def start(**more):
        for earlier in made:
            earlier.close()
        made.append(Hosted(folder, tmp_path / f"{len(made)}.twrec", **more))
        return made[-1]

    yield start
    made[-1].close()


def test_a_rewind_makes_only_the_picture_that_was_last_seen(hosted, monkeypatch):
    play = hosted()
    play.run(5)
    assert not play.edit("Sprite", "image", "gem.png")
    play.run(5)
    seen = runtime_of(play.game).presenter.packet.scenes[0].items[0].positions.tolist()
    play.host.session.loop.on_due(DueFrame(1 / 60, render=False))
    digest, shown = play.game.state_hash(), []
    monkeypatch.setattr(TripleBuffer, "publish", lambda _, packet: shown.append(packet))
    assert hosted(source=str(play.tape), frame=12).game.state_hash() == digest
    assert [packet.scenes[0].items[0].positions.tolist() for packet in shown] == [seen]


def test_edits_of_every_kind_are_recorded_rewound_and_verified(hosted, folder, capsys):
    play = hosted()
    play.run(3)
    before = play.game.state_hash()
    assert not play.edit("Hero", "pace", 2.5)
    play.pause()
    hero, ball = play.game.scene.find("hero"), play.game.scene.find("ball")
    script, presenter = hero.components[1], runtime_of(play.game).presenter
    moment = script.updates, play.game.time.frame_count, play.game.time.total_time, ball.y
    for edit in [
        ("", "position", [0, 77], (1,)),
        ("", "name", "heroine"),
        ("", "time_scale", 0.5),
        ("Hero", "mood", "ANGRY"),
        ("Hero", "tint", "#102030"),
        ("Hero", "friend", {"entity": "3"}),
        ("Hero", "stops", [[1, 2]]),
        ("Hero", "level", "/help"),
        ("Wary", "health", 2),
        ("Sprite", "image", "gem.png"),
        ("Bricks", "state", "won"),
        ("Bricks", "kept", {"gems": 2}, ("gems",)),
        ("Bricks", "properties", {"lives": 9, "key": True}, ("lives", "key")),
    ]:
        assert not play.edit(*edit)
    assert not play.edit("", "position", [900, 0], (0,), BALL_KEY)
    assert not play.edit("Bricks", "rules/0/actuators/0/amount", 10, (), BALL_KEY)
    assert "ZeroDivisionError" in play.edit("Wary", "health", 0)
    assert (hero.position, hero.name, hero.time_scale) == ((105.5, 77), "heroine", 0.5)
    assert (script.mood.name, script.tint, script.friend) == ("ANGRY", tw.Color(16, 32, 48), ball)
    assert (script.stops, hero.get(tw.Sprite).image) == ([tw.Vec2(1, 2)], "gem.png")
    assert hero.get(Bricks).properties == {"coins": 1, "lives": 9, "key": True}
    assert play.details(HERO_KEY)["values"]["components"][3]["values"]["kept"] == {"score": 5, "gems": 2}
    assert (script.updates, play.game.time.frame_count, play.game.time.total_time, ball.y) == moment
    assert presenter.packet.scenes[0].items[0].positions.tolist()[0] == [105.5, 77]
    edited, frame = play.game.state_hash(), runtime_of(play.game).clock.frames_run
    play.pause(False)
    play.run(5)
    assert (ball.x, ball.get(tw.RigidBody).velocity.x) == (900, 0)
    assert ball.get(Bricks).properties == {"rings": 10}  # its delay has gone on, and not begun again
    last, tape = play.game.state_hash(), play.tape

    for to, digest in ((3, before), (frame, edited), (frame + 5, last)):
        assert hosted(source=str(tape), frame=to).game.state_hash() == digest
    again = hosted(source=str(tape), frame=3)
    again.run(20)
    assert again.game.scene.find("hero").position == (123, 100)
    again.close()
    for file, *flags in ([tape], [again.tape], [tape, "--update"], [tape]):
        with pytest.raises(SystemExit, match="0"):
            main(["replay", str(folder), str(file), "--headless", *flags])
        assert ("played as they were recorded" if flags else "all match") in capsys.readouterr().out


BAD = [
    ("Hero", "pace", '"fast"', "must be a finite number"),
    ("Hero", "pace", "NaN", "finite"),
    ("Hero", "pace", "[" * 5000, "The value for Hero.pace"),
    ("Hero", "level", '"' + "a" * 300_000 + '"', "longer than"),
    ("Hero", "mood", '"SAD"', "one of 'CALM', 'ANGRY'"),
    ("Hero", "secret", "1", "declares no field 'secret'"),
    ("Hero", "__class__", "1", "declares no field"),
    ("Hero", "friend", '{"entity": "99"}', "not in its scene"),
    ("this:Hero", "pace", "1", "has no 'this:Hero'"),
    ("", "parent", "null", "declares no field"),
    ("", "time_scale", "-1", "time_scale"),
    ("Bricks", "rules", '[{"controller": {"type": "Python", "function": "hero:Loud"}}]', "cannot be changed"),
    ("Sprite", "image", '"missing.png"', "missing.png"),
    ("Sprite", "image", '"../outside.png"', "outside the game's folder"),
    ("Sprite", "image", '"art\\\\..\\\\..\\\\outside.png"', "outside the game's folder"),
    ("Sprite", "image", "OUTSIDE", "outside the game's folder"),
    ("Sprite", "material", '{"shader": "a.wgsl", "mask": "../outside.png"}', "outside the game's folder"),
    ("Text", "text", '"see [img=../outside.png]"', "outside the game's folder"),
    ("Hero", "level", '"../outside.png"', "outside the game's folder"),
]


def test_a_bad_edit_is_refused_and_changes_nothing(hosted, folder):
    play, bad = hosted(), list(BAD)
    play.run(2)
    if os.name != "nt":
        (folder / "link.png").symlink_to(folder.parent / "outside.png")
        bad.append(("Sprite", "image", '"link.png"', "outside the game's folder"))
    inbox, said = runtime_of(play.game).inbox, []
    play.pause()
    digest, inbox.on_edited = play.game.state_hash(), said.append
    for part, field, value, words in bad:
        value = json.dumps(str(folder.parent / "outside.png")) if value == "OUTSIDE" else value
        inbox.edits.put(FieldEdit(*HERO_KEY, part, 0, field, value))
        play.run()
        assert words in said.pop()
    for field, words in (
        ("1/actuators/0/path", "names code"),
        ("1/controller/0/function", "declares no field"),
        ("7/sensors/0/ticks", "no such brick"),
    ):
        assert words in play.edit("Bricks", f"rules/{field}", "hero:Loud", (), BALL_KEY)
    assert "no longer in the game" in play.edit("", "rotation", 5, target=(0, 99))
    sprite = play.game.scene.get(tw.Sprite)
    assert (play.game.state_hash(), sprite.image, sprite.material) == (digest, None, None)
    assert not runtime_of(play.game).faults.count


def test_a_recording_whose_edit_is_refused_says_so(hosted, folder):
    play = hosted()
    play.run(3)
    play.close()
    tape, encoder = read_recording(play.tape), Encoder()
    edit = FieldEdit(*HERO_KEY, "Sprite", 0, "image", '"../outside.png"')
    written = msgspec.msgpack.decode(msgspec.msgpack.encode(Extras(edits=[edit], still=True)))
    assert written == {"edits": [[0, 1, "Sprite", 0, "image", '"../outside.png"', [], False]], "still": True}
    tape.frames[2] = tape.frames[2]._replace(extras=Extras(edits=[edit]))
    play.tape.write_bytes(encode_header(tape.header) + b"".join(map(encoder.frame, tape.frames)))
    with open_recorded(folder, tape := read_recording(play.tape)) as game:
        (replay := Replay(game, tape)).start()
        found = replay.verify()
        assert (found.frame, game.scene.get(tw.Sprite).image) == (2, None)
        assert "outside the game's folder" in found.cause


def test_a_kept_property_that_a_file_changes_goes_on_counting_through_a_restart(hosted, folder):
    other = {"id": "o", "components": [{"type": "Bricks", "kept": {"keys": 0}}]}
    (folder / "scenes/other.json").write_text(json.dumps({"entities": [other]}))
    play = hosted()
    game = play.game
    assert not play.edit("Bricks", "kept", {"score": 9}, ("score",), Origin("scenes/main.json", "h"))
    assert not play.edit("Bricks", "kept", {"keys": 2}, ("keys",), Origin("scenes/other.json", "o"))
    assert game.properties == {"score": 9, "gems": 0}
    game.properties["score"] -= 1
    for path in ("scenes/main.json", "scenes/other.json"):
        game.scenes.replace(game.scene, path)
        play.run(3)
    assert game.properties == {"score": 8, "gems": 0, "keys": 2}
    game.reset_properties()
    assert game.properties == {"score": 9, "gems": 0, "keys": 2}


def test_an_edit_of_a_file_is_turned_round_for_a_walker_that_faces_left(hosted, folder):
    sprite = {"type": "Sprite", "size": [4, 4]}
    sword = {"id": "s", "name": "sword", "position": [5, 1], "components": [sprite]}
    parts = [sprite, {"type": "CircleCollider", "radius": 2}, {"type": "Walker", "facing": "left"}]
    hero = {"id": "h", "components": parts, "children": [sword]}
    (folder / "scenes/main.json").write_text(json.dumps({"entities": [hero]}))
    play = hosted()
    play.run(2)
    for id, *edit in (
        ("s", "", "position", [9, 2]),
        ("s", "", "rotation", 30),
        ("h", "Sprite", "flip_x", True),
    ):
        assert not play.edit(*edit, target=Origin("scenes/main.json", id))
    assert not play.edit("Walker", "facing", "right")
    play.run(2)
    sword = play.game.scene.find("sword")
    assert (sword.position, sword.rotation, sword.parent.get(tw.Sprite).flip_x) == ((9, 2), 30, True)


def test_an_edit_of_a_file_reaches_only_the_entities_of_that_file(hosted):
    play = hosted()
    play.game.scenes.add("other", "scenes/other.json")
    play.run(2)
    hero = play.game.scenes[0].find("hero")
    stranger, origin = play.game.scenes[1].find("stranger"), Origin("scenes/main.json", "h")
    assert not play.edit("", "rotation", 30, target=origin)
    assert not play.edit("Hero", "friend", {"entity": "b"}, target=origin)
    assert (hero.rotation, stranger.rotation, hero.components[1].friend.name) == (30, 0, "ball")
    assert [row.name for row in play.page().rows][1:] == ["hero", "ball", "other", "stranger"]

    play.game.scenes.replace(hero.scene, "scenes/main.json")
    play.run(3)
    assert "key" not in play.details(HERO_KEY)
    assert play.details(HERO_KEY, origin)["key"] == [2, 1]
    again = next(scene.find("hero") for scene in play.game.scenes if scene.find("hero"))
    assert (again.rotation, again.components[1].friend) == (30, again.scene.find("ball"))
    assert again is not hero


def test_the_tree_sends_only_what_is_in_view_and_keeps_it_there(hosted):
    play = hosted()
    scene = play.game.scene
    crowd = scene.spawn_many([(x, 900) for x in range(50_000)], tw.Sprite("gem.png"))
    scene.spawn(tw.Light(), parent=scene.spawn(name="Last Lamp"))
    first = play.page(toggled=(("main", 1),))
    assert [(row.name, row.depth, row.children) for row in first.rows[1:5]] == [
        ("hero", 1, 1),
        ("Entity", 2, 0),
        ("ball", 1, 0),
        ("gem", 1, 0),
    ]
    assert (first.total, first.entities, len(first.rows)) == (50_005, 50_005, 10 + MARGIN)

    middle = play.page(serial=1, top=20_000)
    at_top = middle.rows[MARGIN : MARGIN + 2]
    assert len(middle.rows) == 10 + 2 * MARGIN
    crowd[: at_top[0].key[1] - 3].destroy()
    scene.spawn_many([(0, 0)] * 60_000, tw.Sprite())
    later = play.page(serial=1, top=20_000)
    assert later.rows[later.top - later.first + 1] == at_top[1]

    for wanted, names in (
        ("lamp", ["Last Lamp"]),
        ("light", ["Light"]),
        ("#3", ["ball"]),
        ("#" + "9" * 30, []),
    ):
        assert [row.name for row in play.page(serial=2, filter=wanted).rows[1:]] == names
    assert len(play.page(serial=3, toggled=((scene.name, 0),)).rows) == 1


def test_watching_calls_no_factory_of_a_default(hosted):
    made = []

    @dataclasses.dataclass(eq=False)
    class Dealer(tw.Script):
        card: int = dataclasses.field(default_factory=lambda: made.append(7) or 7)

    play = hosted()
    dealer = play.game.scene.spawn(Dealer())
    play.run(1)
    assert play.details((0, dealer.id))["values"]["components"][0]["values"] == {"card": 7} and made == [7]


def test_watching_runs_no_game_code_and_leaves_no_trace(hosted):
    play = hosted()
    scene = play.game.scene
    scene.spawn_many([(300, 300), (305, 300)], tw.Sprite())
    play.run(2)
    digest, handles = play.game.state_hash(), dict(world_of(scene).handles)
    play.page()
    for id in range(1, 6):
        assert play.details((0, id))["outline"]
    width, height = runtime_of(play.game).presenter.viewport.size
    for x, y, picked in ((302, 300, (0, 5)), (85, 108, HERO_KEY), (300, 51, BALL_KEY), (600, 5, None)):
        play.live.watch(Watch())
        play.live.pick((x / width, y / height))
        assert play.heard.pop() == picked
    play.live.watch(Watch(entity=(0, 5)))
    play.live.pick((302 / width, 300 / height))
    assert play.heard.pop() == (0, 4)

    _, hero, wary, *_ = play.details(HERO_KEY)["values"]["components"]
    assert (hero["values"]["mood"], hero["others"]) == ("CALM", {"secret": 4, "loud": "Loud"})
    assert wary["others"] == {"health": "a property", "reads": 0}
    assert (play.game.state_hash(), world_of(scene).handles) == (digest, handles)


@pytest.mark.parametrize("info", engine_types().values(), ids=lambda info: info.name)
def test_the_editor_can_rebuild_the_kind_of_every_field(info):
    for field in filter(lambda field: is_editable(field.type), info.fields):
        rebuilt = kind_from(json.loads(json.dumps(field.type, default=plain_kind)))
        assert isinstance(field.type, type(rebuilt))

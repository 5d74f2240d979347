"""The HUD. Its widgets are given functions, so nothing has to keep them up to date."""

from combat import Monster
from hero import Hero
from keeper import Keeper
from minimap import Minimap
from monsters import Warden
from run import CAST_COST, HEARTS, MOST_EMBERS, Run
from theme import GOLD, MUTED, OUTLINED

import tickwright as tw
from tickwright import gui


class Hud(tw.Script):
    def on_start(self) -> None:
        game, run, wardens = self.game, self.get_service(Run), self.scene.query(Warden)

        def heart(number: int) -> gui.Picture:
            return gui.Picture(lambda: "art/heart.png" if number < run.health else "art/no-heart.png")

        status = gui.Column(
            gui.Label(run.name, name="hero"),
            gui.Row(*map(heart, range(HEARTS)), gap=1),
            gui.Bar(
                lambda: run.embers,
                maximum=MOST_EMBERS,
                color=lambda: GOLD if run.embers >= CAST_COST else MUTED,
                height=3,
                width=49,
            ),
            gap=1,
            anchor="top_left",
        )
        loot = gui.Row(
            gui.Picture("art/key.png", visible=lambda: run.has_key),
            gui.Picture("art/purse.png"),
            gui.Label(lambda: run.coins, weight=700, name="coins"),
            gui.Label(game.translate("Floor {depth}", depth=run.depth), color=MUTED, name="depth"),
            justify="end",
        )
        corner = gui.Column(
            loot, gui.Picture(self.scene.get(Minimap).camera.image), gap=1, align="end", anchor="top_right"
        )
        boss = gui.Column(
            gui.Label(game.translate("The Warden"), weight=700, align="center"),
            gui.Bar(
                lambda: wardens.column(Monster, "health").sum(),
                maximum=self.scene.get(Warden).full_health,
                color="#ff6257",
                height=5,
            ),
            visible=lambda: wardens.column(Monster, "is_awake").any(),
            gap=1,
            anchor="top",
            width="35%",
            name="boss",
        )
        hint = gui.Label(
            self.hint, markup=True, visible=lambda: not game.is_paused, anchor="bottom", name="hint"
        )
        for widget in (status, corner, boss, hint):
            widget.theme = OUTLINED
            self.scene.gui.add(widget)

    def hint(self) -> str:
        game, run, key = self.game, self.get_service(Run), self.input.prompt
        if self.scene.get(Keeper).is_near(self.scene.get(Hero)):
            return game.translate("[color=gold]{talk}[/color] Talk", talk=key("Talk"))
        if run.has_key:
            return game.translate("Take the stairs")
        if run.kills:
            return ""
        return game.translate(
            "[color=gold]{move}[/color] Move    [color=gold]{attack}[/color] Attack    "
            "[color=gold]{cast}[/color] Spell    [color=gold]{dash}[/color] Dash",
            move=key("Move"),
            attack=key("Attack"),
            cast=key("Cast"),
            dash=key("Dash"),
        )

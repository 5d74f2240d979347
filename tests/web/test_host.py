"""What the page and the worker do for a game, as a probe of a game prints it."""

import contextlib
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.browser import tab_of
from support.key_plays import verified

import tickwright as tw
from tickwright.cli.demo import FOLDER as DEMO
from tickwright.renderers import create_renderer
from tickwright.testing import Driver

pytestmark = pytest.mark.timeout(900)
SIZE = (320, 200)


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    folder = shutil.copytree(Path(__file__).parent / "probe", tmp_path_factory.mktemp("web") / "probe")
    (folder / "art").mkdir()
    Image.radial_gradient("L").resize((32, 32)).save(folder / "art" / "photo.JPG", "JPEG")
    for name in ("goal.wav", "wood.ogg"):
        shutil.copy(DEMO / "sounds" / name, folder)
    return folder


def order(tab, words):
    tab.keyboard.type(f":{words}")
    tab.step()
    tab.keyboard.press("Enter")
    tab.step(2)


def wait_for(tab, line):
    tab.step_until(lambda: any(each.startswith(line) for each in tab.printed))


def desktop_picture(probe, name, renderer):
    with tw.Game.load(probe) as game, create_renderer(renderer) as drawer:
        driver = Driver(game)
        driver.type_text(f":show {name}")
        driver.tap(tw.Key.ENTER)
        driver.run(3)
        return drawer.render(game._runtime.presenter.packet)[..., :3].astype(int)


def test_pictures_are_those_of_the_desktop(browser, renderer, exported, probe):
    with tab_of(browser, exported(probe), size=SIZE) as tab:
        assert tab.load().renderer == renderer
        for name in ("sprites", "lights", "cameras", "shaders"):
            order(tab, f"show {name}")
            follows_cpu = name == "shaders" and renderer != "WebGPU"
            expected = desktop_picture(probe, name, "cpu" if follows_cpu else "gpu")
            apart = abs(tab.picture(f"{name} {renderer}") - expected).max(axis=2)
            assert (apart > (40 if follows_cpu else 8)).mean() < 0.01, name
        order(tab, "show cameras")
        shown = tab.picture()[10:-10].mean((0, 1))
        order(tab, "slot")
        order(tab, "thumbnail")
        [kept] = [line.split()[1:] for line in tab.printed if line.startswith("thumbnail")]
        assert [*map(float, kept)] == pytest.approx(shown, abs=1)

        order(tab, "show shaders")
        tab.picture()
        said = [text for _, text in tab.console if "leaves out materials" in text]
        assert (len(said), tab.errors) == (renderer != "WebGPU", [])

        if renderer == "WebGPU":
            order(tab, "show mistake")
            tab.step_until(lambda: tab.errors)
            assert tab.errors[0].startswith("shaders/wrong.wgsl:2: ")
            tab.frame.click("#dismiss")
            assert abs(tab.picture() - desktop_picture(probe, "sprites", "gpu")).mean() < 1


@pytest.mark.parametrize("renderer", ["WebGL 2"], indirect=True)
class TestWithOneRenderer:
    @pytest.fixture
    def open_tab(self, browser, exported, probe):
        with contextlib.ExitStack() as tabs:
            yield lambda **options: tabs.enter_context(tab_of(browser, exported(probe), size=SIZE, **options))

    def test_input_reaches_the_game_and_its_recording(self, open_tab, probe, tmp_path):
        tab = open_tab(has_touch=True, device_scale_factor=2)
        tab.page.add_init_script(
            """globalThis.pads = []; navigator.getGamepads = () => pads; globalThis.shakes = [];
            globalThis.plug = () => pads.push({index: 3, connected: true, id: "Pad 054c", axes: [-1, 0, 0, 0],
              buttons: [{pressed: true}],
              vibrationActuator: {playEffect: async (_, how) => shakes.push(how)}})"""
        )
        assert tab.load().page.title() == "Probe </title><b>&"
        assert tab.picture().shape == (400, 640, 3)
        assert tab.frame.evaluate("document.querySelector('canvas').width") == 640
        tab.mouse.click(30, 40, button="right")
        tab.mouse.wheel(0, -200)
        wait_for(tab, "wheel")
        tab.page.touchscreen.tap(100, 120)
        wait_for(tab, "pressed MouseButton.LEFT 100.0 120.0")
        tab.keyboard.press("ShiftRight+Digit1")
        wait_for(tab, "pressed Key.D1")
        assert "pressed MouseButton.RIGHT 30.0 40.0" in tab.printed
        assert any(line.startswith("wheel") and float(line.split()[2]) > 0 for line in tab.printed)

        tab.frame.evaluate("plug()")
        wait_for(tab, "stick Pad 054c -1.0")
        tab.step_until(lambda: tab.frame.evaluate("shakes.some((each) => each.weakMagnitude === 0.5)"))
        tab.frame.evaluate("pads[0].buttons = []")

        order(tab, "work")
        wait_for(tab, "work 3 slept")
        order(tab, "field")
        tab.step_until(lambda: tab.frame.evaluate("document.activeElement.id") == "typing")
        tab.keyboard.type("aé")
        tab.keyboard.insert_text("日本")
        tab.step()
        tab.keyboard.press("Backspace")
        tab.step_until(lambda: "field aé日" in tab.printed)
        method = tab.page.context.new_cdp_session(tab.page)
        method.send("Input.imeSetComposition", {"text": "ご", "selectionStart": 1, "selectionEnd": 1})
        tab.step(2)
        tab.keyboard.insert_text("語")
        tab.step_until(lambda: "field aé日語" in tab.printed)
        tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        tab.keyboard.press("Control+a")
        tab.step()
        tab.keyboard.press("Control+x")
        tab.step_until(lambda: tab.frame.evaluate("navigator.clipboard.readText()") == "aé日語")
        tab.frame.evaluate("navigator.clipboard.writeText('pasted')")
        tab.keyboard.press("Control+v")
        tab.step_until(lambda: "field pasted" in tab.printed)
        tab.keyboard.press("Shift+Insert")
        tab.step_until(lambda: "field pastedpasted" in tab.printed)

        recording = tab.download_recording(tmp_path / "probe.twrec")
        assert not tab.errors
        with verified(probe, recording) as game:
            assert game.input.gamepad(0).name == "Pad 054c"

    def test_sound_starts_at_the_first_key_and_errors_show_as_text(self, open_tab):
        tab = open_tab()
        tab.page.add_init_script(
            """globalThis.DynamicsCompressorNode = class extends DynamicsCompressorNode {
              constructor(context, options) {
                super(context, options);
                const sides = this.connect(new ChannelSplitterNode(context));
                const meters = [0, 1].map((side) => sides.connect(new AnalyserNode(context), side));
                globalThis.loudness = () => meters.map((meter) => {
                  const samples = new Float32Array(2048);
                  meter.getFloatTimeDomainData(samples);
                  return Math.max(...samples);
                });
              }
            }"""
        )
        for sound in ("goal.wav", "wood.ogg"):
            assert tab.load().frame.evaluate("typeof loudness") == "undefined"
            order(tab, f"play {sound}")
            left, right = tab.frame.wait_for_function("(l = loudness())[0] > 0.01 && l").json_value()
            assert right < left / 100

        order(tab, "fullscreen")
        tab.frame.wait_for_function("document.fullscreenElement")
        tab.keyboard.press("F11")
        tab.step_until(lambda: tab.printed.count("fullscreen and focus False True") == 3)

        order(tab, "fail")
        shown = tab.frame.inner_text("#errors pre")
        assert "failed at scripts/main.py:" in shown and "ValueError: <img src=x onerror=alert(1)>" in shown
        assert not tab.frame.query_selector("#errors img")
        tab.picture("error")

    def test_sound_starts_at_the_first_click_and_a_hidden_tab_stands_still(self, open_tab):
        tab = open_tab()
        tab.page.add_init_script(
            """globalThis.AudioContext = class extends AudioContext {
              constructor() { globalThis.mixer = super(); }
            };
            globalThis.hide = (value) => {
              Object.defineProperty(document, "hidden", {value, configurable: true});
              document.dispatchEvent(new Event("visibilitychange"));
            }"""
        )
        assert tab.load().frame.evaluate("typeof mixer") == "undefined"
        tab.mouse.click(30, 40)
        tab.frame.wait_for_function("mixer.state === 'running'")
        tab.frame.evaluate("hide(true)")
        tab.frame.wait_for_function("mixer.state === 'suspended'")
        tab.keyboard.press("Space")
        tab.step(5)
        assert "fullscreen and focus False False" in tab.printed and "SPACE" not in "".join(tab.printed)
        tab.frame.evaluate("hide(false)")
        tab.frame.wait_for_function("mixer.state === 'running'")
        wait_for(tab, "pressed Key.SPACE")

    def test_the_game_hears_that_its_page_is_left(self, open_tab):
        tab = open_tab().load()
        with tab.page.expect_console_message(lambda line: line.text == "fullscreen and focus False False"):
            tab.frame.evaluate("dispatchEvent(new Event('pagehide'))")

    def test_saves_outlive_a_reload_and_a_second_tab_destroys_none(self, open_tab):
        tab = open_tab(framed=True).load()
        other = type(tab)(tab.page.context, tab.address.partition("/framed")[0], "", True, True).load()
        for each, text in ((other, "first"), (tab, "second")):
            order(each, f"save {text}")
            wait_for(each, f"saved {text}")
        kept = tab.frame.evaluate(
            """async () => {
              const done = (asked) => new Promise((give) => asked.onsuccess = () => give(asked.result));
              const database = await done(indexedDB.open("tickwright tickwright-web-probe"));
              return done(database.transaction("displaced").objectStore("displaced").getAll());
            }"""
        )
        assert ["first" in each["text"] for each in kept] == [True]
        order(tab.load(), "load")
        wait_for(tab, "loaded {'text': 'second'}")
        order(tab, "quit")
        tab.frame.wait_for_selector("body[data-state=ended]", state="attached")

    def test_the_game_goes_on_without_storage_and_after_the_card_is_lost(self, open_tab):
        tab = open_tab(
            before="""indexedDB.open = () => { throw new DOMException("Denied", "SecurityError"); };
            const getContext = OffscreenCanvas.prototype.getContext;
            OffscreenCanvas.prototype.getContext = function (...given) {
              return globalThis.gl = getContext.apply(this, given);
            };"""
        ).load()
        assert "keeps no saves" in tab.frame.text_content("#toast")
        order(tab, "save lost")
        wait_for(tab, "not saved: The save of 'note' could not be written: the browser refuses")
        order(tab, "load")
        wait_for(tab, "loaded {'text': 'lost'}")

        tab.frame.click("#dismiss")
        tab.frame.add_style_tag(content="#toast { display: none }")
        order(tab, "show sprites")
        before = tab.picture()
        canvas = tab.frame.query_selector("canvas")
        tab.page.workers[0].evaluate("gl.getExtension('WEBGL_lose_context').loseContext()")
        tab.step_until(lambda: not canvas.evaluate("canvas => canvas.isConnected"))
        tab.step_until(lambda: np.array_equal(tab.picture(), before))

    def test_it_loads_behind_a_bar_runs_by_its_own_clock_and_names_a_missing_file(self, open_tab):
        tab, waiting = open_tab(held=False), []
        tab.page.context.route("**/libraries-*.pack", lambda route: waiting.append(route), times=1)
        tab.page.goto(tab.address)
        tab.frame.wait_for_function("document.querySelector('progress').value > 0.2")
        tab.picture("loading")
        assert tab.frame.is_visible("progress") and tab.frame.evaluate("progress.value") < 0.8
        waiting[0].continue_()
        tab.frame.wait_for_selector("body[data-state=playing]", state="attached")
        assert tab.frame.is_hidden("progress") and tab.frame.evaluate("progress.value") == pytest.approx(1)
        with tab.page.expect_console_message(lambda line: line.text.startswith("pressed Key.SPACE")):
            tab.keyboard.press("Space")
        tab.page.context.route("**/game-*.pack", lambda route: route.fulfill(status=404))
        assert tab.load().state == "failed"
        assert ".pack could not be loaded (404)" in tab.frame.inner_text("#errors pre")
        tab.picture("failed")

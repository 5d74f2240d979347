"""Drawing on the page's canvas, by the shared plan and the GPU renderer's own drawer."""

from dataclasses import replace

from tickwright.browser.bridge import Bridge
from tickwright.browser.gpu_calls import GpuCalls
from tickwright.core.faults import Faults
from tickwright.frame.compare import looks_the_same
from tickwright.frame.packet import Packet
from tickwright.renderers.gpu.drawer import Drawer
from tickwright.renderers.left_out import LeftOut
from tickwright.renderers.plan import Plan, Planner


class Drawing:
    """Draws on one device. Without `has_shaders` it is WebGL, which cannot run a game's WGSL."""

    def __init__(
        self, bridge: Bridge, faults: Faults, *, format: str, largest_texture: int, has_shaders: bool
    ) -> None:
        self._faults, self._format = faults, format
        self._calls = GpuCalls(bridge, largest_texture)
        self._planner = Planner()
        self._drawer = Drawer(self._calls.device, format)
        self._left_out = None if has_shaders else LeftOut("Without WebGPU, the browser")
        self._shown: Packet | None = None
        self._failures: set[type] = set()

    def show(self, packet: Packet) -> None:
        """Draw a frame, unless the canvas has it already. Each kind of error is reported once."""
        if packet is self._shown or looks_the_same(packet, self._shown):
            return
        self._shown = packet
        try:
            self._draw(packet)
        except Exception as error:
            if type(error) not in self._failures:
                self._failures.add(type(error))
                self._faults.report(error, "Drawing a frame")
        self._calls.flush()

    def show_again(self) -> None:
        """Draw the last frame once more. A canvas can be read only until its picture has gone to the page."""
        packet, self._shown = self._shown, None
        if packet is not None:
            self.show(packet)

    def reject_shader(self, label: str, line: int, message: str) -> None:
        """Hear that a game's shader did not compile, which a browser tells only later."""
        self._drawer.programs.reject(label, line, message)
        self._shown = None

    def _draw(self, packet: Packet) -> None:
        plan, device = self._planner.plan(packet), self._calls.device
        if self._left_out is not None:
            plan = _without_shaders(plan, self._left_out)
        encoder = device.create_command_encoder()
        target = self._calls.screen.get_texture(size=(plan.width, plan.height, 1), format=self._format)
        self._drawer.draw(plan, encoder, target.create_view())
        device.queue.submit([encoder.finish()])


def _without_shaders(plan: Plan, left_out: LeftOut) -> Plan:
    """Return a copy, as the planner keeps passes for later frames."""
    passes = []
    for step in plan.passes:
        vignettes = left_out.vignettes_of(step)
        if step.effects or step.quads.material is not None:
            step = replace(step, quads=replace(step.quads, material=None), effects=[*vignettes])
        passes.append(step)
    images = {texture: _without_shaders(image, left_out) for texture, image in plan.images.items()}
    return replace(plan, passes=passes, images=images)

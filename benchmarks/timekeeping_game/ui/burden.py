"""An overlay that makes the window as busy as the phase asks."""

import time

from phases import Phase
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget
from shiboken6 import delete

from tickwright.ui import Overlay


class Burden(Overlay):
    def __init__(self):
        super().__init__()
        self.phase = "start"
        self.sheet = None
        self.timer = QTimer(self, interval=20)
        self.timer.timeout.connect(self.work)
        self.watch(Phase, self.begin)

    def begin(self, phase):
        self.phase = phase.name
        self.clear()
        self.timer.start() if self.phase in ("labels", "spin") else self.timer.stop()
        renderer = self.window().view.render_thread.renderer
        if self.phase == "slow":
            draw = renderer.render
            renderer.render = lambda packet: self.draw_slowly(draw, packet)
        print(f"window in {self.phase}", flush=True)

    def draw_slowly(self, draw, packet):
        """Take 50 ms in all, busy, as a renderer that is slow in Python would."""
        end = time.perf_counter() + (0.05 if self.phase == "slow" else 0)
        picture = draw(packet)
        while time.perf_counter() < end:
            pass
        return picture

    def clear(self):
        if self.sheet is not None:
            delete(self.sheet)
            self.sheet = None

    def work(self):
        if self.phase == "spin":
            end = time.perf_counter() + 1
            while time.perf_counter() < end:
                pass
        else:
            self.clear()
            self.sheet = QWidget(self)
            grid = QGridLayout(self.sheet)
            for number in range(3000):
                grid.addWidget(QLabel(str(number)), *divmod(number, 50))
            self.sheet.show()
        print(f"worked {self.phase}", flush=True)

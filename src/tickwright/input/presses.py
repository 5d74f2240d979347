"""When each press happened, counted twice: in frames, and in fixed steps."""

_NEVER = -(2**29)


class Switch:
    """One button or action: whether it is down, and its last press and release on both counts."""

    __slots__ = ("down", "hidden", "pressed_frame", "pressed_step", "released_frame", "released_step")

    def __init__(self) -> None:
        self.down = False
        self.hidden = False  # pressed during this pause, so no step has seen it down
        self.pressed_frame = self.released_frame = self.pressed_step = self.released_step = _NEVER


class Presses:
    """Stamps presses with the current frame and with the next step.

    A query only compares a stamp with the count, so nothing has to be cleared as frames and steps go by.
    """

    __slots__ = ("_hidden", "frame", "in_step", "span", "step", "stopped")

    def __init__(self) -> None:
        self.frame = 0
        """The number of the frame whose input was applied last."""
        self.step = 0
        """The number of the fixed step that began last."""
        self.span = 1
        """How many steps the running `fixed_update` covers: it sees the presses of all of them."""
        self.in_step = False
        self.stopped = False
        """Whether a pause hides this frame's input from fixed steps."""
        self._hidden: list[Switch] = []

    def begin_step(self) -> None:
        self.step += 1
        self.in_step = True

    def end_steps(self) -> None:
        self.in_step = False

    def set_stopped(self, stopped: bool) -> None:
        """Begin or end a pause."""
        self.stopped = stopped
        while self._hidden:
            self._hidden.pop().hidden = False

    def flip(self, switch: Switch) -> None:
        """Press a switch that is up, or release one that is down.

        Steps never see a press made in a pause. They do see the release of what they last saw down.
        """
        switch.down = not switch.down
        if not switch.down:
            switch.released_frame = self.frame
            if not switch.hidden:
                switch.released_step = self.step + 1
            return
        switch.pressed_frame = self.frame
        if not self.stopped:
            switch.pressed_step = self.step + 1
        elif not switch.hidden:
            switch.hidden = True
            self._hidden.append(switch)

"""Messages between bricks, and between bricks and scripts."""

from __future__ import annotations

from dataclasses import dataclass

from tickwright.world.entity import Entity

MAX_MESSAGES = 100_000


@dataclass(frozen=True)
class Message:
    """The event that a message actuator publishes on `game.events`. Publish one yourself to reach bricks."""

    subject: str
    to: str = ""
    """The name of the entities that it is for; "" is for all."""
    sender: Entity | None = None


class Mailbox:
    """Holds a scene's messages for one tick, indexed so that a sensor pays only for those that it gets."""

    def __init__(self) -> None:
        self.waiting: list[Message] = []
        self._senders: dict[tuple[str, str], list[Entity | None]] = {}

    def put(self, message: Message) -> None:
        if len(self.waiting) >= MAX_MESSAGES:
            raise OverflowError(
                f"more than {MAX_MESSAGES:,} messages wait for one tick; do rules answer each other?"
            )
        self.waiting.append(message)

    def deliver(self) -> None:
        """Make the waiting messages the ones that sensors see."""
        self._senders = {}
        for message in self.waiting:
            for subject in {message.subject, ""}:
                self._senders.setdefault((subject, message.to), []).append(message.sender)
        self.waiting = []

    def senders(self, subject: str, name: str) -> list[Entity | None]:
        """Return the sender of each message for an entity of this name: those for all first."""
        found = self._senders.get((subject, ""), [])
        return found + self._senders[subject, name] if name and (subject, name) in self._senders else found

"""Sprites and groups, as pygame-ce's manual has them, with its quickest way to move a rectangle."""

import itertools
from collections import deque

import pygame

from benchmarks import workloads as work
from benchmarks.harness import Local


class Mover(pygame.sprite.Sprite):
    def __init__(
        self, image: pygame.Surface, position: list[float], velocity: list[float], *groups: object
    ) -> None:
        super().__init__(*groups)
        self.image = image
        self.rect = image.get_frect(center=position)
        self.vx, self.vy = velocity

    def update(self, dt: float) -> None:
        self.rect.move_ip(self.vx * dt, self.vy * dt)


class VectorMover(Mover):
    """The longer way, with a vector beside the rectangle, that keeps positions in 64 bits as ours are."""

    def __init__(
        self, image: pygame.Surface, position: list[float], velocity: list[float], *groups: object
    ) -> None:
        super().__init__(image, position, velocity, *groups)
        self.position, self.velocity = pygame.Vector2(position), pygame.Vector2(velocity)

    def update(self, dt: float) -> None:
        self.position += self.velocity * dt
        self.rect.center = self.position


class Still(pygame.sprite.Sprite):
    def __init__(self, image: pygame.Surface, position: list[float], *groups: object) -> None:
        super().__init__(*groups)
        self.image = image
        self.rect = image.get_frect(center=position)


def moving(count: int, with_vectors: bool = False) -> Local:
    image, group = pygame.Surface((work.SPRITE, work.SPRITE)), pygame.sprite.Group()
    for position, velocity in zip(*(array.tolist() for array in work.movers(count)), strict=True):
        (VectorMover if with_vectors else Mover)(image, position, velocity, group)
    return Local(lambda: group.update(work.DELTA), lambda: [sprite.rect.center for sprite in group])


def bullets() -> Local:
    image, flying, targets = pygame.Surface((work.BULLET,) * 2), pygame.sprite.Group(), pygame.sprite.Group()
    for position in work.movers(work.TARGETS)[0].tolist():
        Still(pygame.Surface((work.TARGET,) * 2), position, targets)
    volleys = itertools.cycle([(p.tolist(), v.tolist()) for p, v in work.volleys()])
    by_age: deque[Mover] = deque()
    hits = []

    def fire() -> None:
        by_age.extend(Mover(image, p, v, flying) for p, v in zip(*next(volleys), strict=True))

    def frame() -> None:
        for _ in range(work.REPLACED):
            by_age.popleft().kill()
        fire()
        flying.update(work.DELTA)
        hits.append(sum(map(len, pygame.sprite.groupcollide(targets, flying, False, False).values())))

    while len(by_age) < work.BULLETS:
        fire()
    return Local(frame, lambda: hits)


def churning(count: int) -> Local:
    image, group = pygame.Surface((work.SPRITE, work.SPRITE)), pygame.sprite.Group()
    positions, sprites = work.movers(count)[0].tolist(), []

    def frame() -> None:
        for sprite in sprites:
            sprite.kill()
        sprites[:] = [Still(image, position, group) for position in positions]

    return Local(frame, lambda: [sprite.rect.center for sprite in group])


def labels(font_file: str, blit: bool) -> Local:
    pygame.font.init()
    font, screen = pygame.font.Font(font_file, work.LABEL_SIZE), pygame.Surface((work.WIDTH, work.HEIGHT))
    numbers, pictures = itertools.count(work.FIRST_SCORE), []

    def frame() -> None:
        pictures[:] = [font.render(f"Score {next(numbers)}", True, "white") for _ in work.LABEL_PLACES]
        if blit:
            screen.fblits(zip(pictures, work.LABEL_PLACES, strict=True))

    return Local(frame, lambda: [sum(picture.width for picture in pictures) / len(pictures)])

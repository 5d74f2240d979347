"""Moving sprites in a pygame-ce window, at its fastest: NumPy moves them, and one `fblits` draws them all.

Nothing holds the loop to the display's rate.
"""

import itertools
import os
import time

import pygame

from benchmarks import workloads as work


def main() -> None:
    # Left alone, SDL shows its surface through OpenGL, which on a software driver is slower than a copy.
    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.display.set_caption("Swarm")
    screen = pygame.display.set_mode((work.WIDTH, work.HEIGHT))
    ball = pygame.image.frombytes(work.ball().tobytes(), (16, 16), "RGBA").convert_alpha()
    (positions, velocities), swing, last = work.movers(work.DRAWN), work.Swing(), time.perf_counter()
    for drawn in itertools.count():
        if pygame.event.get(pygame.KEYDOWN):
            swing.verify(positions)
            return
        before, last = last, time.perf_counter()
        positions += velocities * swing.advance(last - before)
        corners = zip(*(positions.T - 7.5).astype(int).tolist(), strict=True)
        screen.fill((14, 15, 18))
        screen.fblits(zip(itertools.repeat(ball), corners))
        screen.fill((255, 0, drawn * 8 % 256), (0, 0, 40, 40))
        pygame.display.flip()


if __name__ == "__main__":
    main()

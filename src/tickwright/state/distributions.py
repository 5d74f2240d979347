"""Random numbers that are the same on every system."""

import math
import operator
from random import Random

from tickwright.core.math import atan2, cos, exp, log, pow, sin

_LOG_4, _SQUEEZE = log(4.0), 1.0 + log(4.5)
_RATIO_WIDTH = 4 * exp(-0.5) / math.sqrt(2.0)
_FEW_TRIALS = 32


class PortableRandom(Random):
    """`random.Random`, without the C library.

    Each distribution but the binomial one draws as Python's does, so a seed gives nearly the same numbers.
    """

    gauss_next: float | None

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """By Box and Muller, whose method makes two numbers at once."""
        normal, self.gauss_next = self.gauss_next, None
        if normal is None:
            angle = self.random() * math.tau
            radius = math.sqrt(-2.0 * log(1.0 - self.random()))
            normal, self.gauss_next = cos(angle) * radius, sin(angle) * radius
        return mu + normal * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """By Kinderman and Monahan's ratio of two uniform numbers."""
        while True:
            top, bottom = _RATIO_WIDTH * (self.random() - 0.5), 1.0 - self.random()
            normal = top / bottom
            if normal * normal / 4.0 <= -log(bottom):
                return mu + normal * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -log(1.0 - self.random()) / lambd

    def paretovariate(self, alpha: float) -> float:
        return pow(1.0 - self.random(), -1.0 / alpha)

    def weibullvariate(self, alpha: float, beta: float) -> float:
        return alpha * pow(-log(1.0 - self.random()), 1.0 / beta)

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        """By Best and Fisher."""
        if kappa <= 1e-6:
            return math.tau * self.random()
        half = 0.5 / kappa
        reach = half + math.sqrt(1.0 + half * half)
        while True:
            guess = cos(math.pi * self.random())
            ratio, chance = guess / (reach + guess), self.random()
            if chance < 1.0 - ratio * ratio or chance <= (1.0 - ratio) * exp(ratio):
                break
        cosine = (1.0 / reach + guess) / (1.0 + guess / reach)
        angle = atan2(math.sqrt(max((1.0 - cosine) * (1.0 + cosine), 0.0)), cosine)
        return (mu + angle if self.random() > 0.5 else mu - angle) % math.tau

    def gammavariate(self, alpha: float, beta: float) -> float:
        if not (alpha > 0 and beta > 0):
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1:
            return self.expovariate() * beta
        return (self._wide_gamma(alpha) if alpha > 1 else self._narrow_gamma(alpha)) * beta

    def _wide_gamma(self, shape: float) -> float:
        """By Cheng."""
        spread = math.sqrt(2.0 * shape - 1.0)
        while True:
            if not 1e-7 < (uniform := self.random()) < 0.9999999:
                continue
            chance, power = uniform * uniform * (1.0 - self.random()), log(uniform / (1.0 - uniform)) / spread
            guess = shape * exp(power)
            bound = shape - _LOG_4 + (shape + spread) * power - guess
            if bound + _SQUEEZE >= 4.5 * chance or bound >= log(chance):
                return guess

    def _narrow_gamma(self, shape: float) -> float:
        """By Ahrens and Dieter."""
        area = (math.e + shape) / math.e
        while True:
            share = area * self.random()
            guess = pow(share, 1.0 / shape) if share <= 1 else -log((area - share) / shape)
            if self.random() <= (exp(-guess) if share <= 1 else pow(guess, shape - 1.0)):
                return guess

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        """Halve the trials at their middle number, which has a beta distribution, until few are left."""
        trials, successes = operator.index(n), 0
        if trials < 0 or not 0 <= p <= 1:
            raise ValueError("binomialvariate: n must not be negative, and p must be from 0 to 1")
        while trials > _FEW_TRIALS and 0 < p < 1:
            below = trials // 2 + 1
            middle = self.betavariate(below, trials + 1 - below)
            if middle >= p:
                trials, p = below - 1, p / middle
            else:
                successes, trials, p = successes + below, trials - below, (p - middle) / (1 - middle)
        return successes + (sum(self.random() < p for _ in range(trials)) if 0 < p < 1 else trials * int(p))

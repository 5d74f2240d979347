"""The scenes. Each module's `build(scene)` makes one, and its other functions make the things in it.

They spawn only bodies, joints, colours and the scripts that drive machines, so tests and benchmarks call
them on a bare `tw.Game()`.
"""

import tickwright as tw


def run(game, frames, fps=60):
    for _ in range(frames):
        game.tick(1 / fps)


def script(**methods):
    """Make a script from plain functions."""
    return type("Probe", (tw.Script,), methods)()


def errors(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]

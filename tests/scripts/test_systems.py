import pytest
from support.frames import errors, run, script

import tickwright as tw


def system(name, log, **members):
    return type(name, (tw.System,), {"update": lambda self: log.append(name), **members})()


def test_systems_run_by_phase_after_scripts(game):
    log = []
    for phase in reversed(tw.Phase):
        game.scene.add_system(system(phase.name, log, phase=phase))
    game.scene.spawn(script(update=lambda self: log.append("script")))
    run(game, 1)
    assert log == ["PRE_UPDATE", "FIXED_UPDATE", "script", "UPDATE", "LATE_UPDATE", "PRE_RENDER"]


def test_ordering_by_class_instance_and_scripts(game):
    log, scene = [], game.scene
    a = scene.add_system(system("A", log))
    b = scene.add_system(system("B", log), before=type(a))
    scene.add_system(system("C", log, before=[tw.Script]))
    scene.add_system(system("D", log), after=b, before=[a])
    scene.spawn(script(update=lambda self: log.append("script")))
    run(game, 1)
    assert log == ["C", "script", "B", "D", "A"]


def test_a_cycle_is_refused_by_name_and_changes_nothing(game):
    log = []
    a = game.scene.add_system(system("Gravity", log))
    b = game.scene.add_system(system("Wind", log), after=a)
    with pytest.raises(ValueError, match="Gravity before Wind before Drag before Gravity"):
        game.scene.add_system(system("Drag", log), after=b, before=a)
    run(game, 1)
    assert log == ["Gravity", "Wind"]


def test_three_failures_disable_a_system(game, caplog):
    broken = game.scene.add_system(system("Broken", [], update=lambda self: 1 / 0))
    run(game, 5)
    assert len(errors(caplog)) == 3 and "Broken.update" in errors(caplog)[0] and not broken.enabled


def test_removing_a_system_ends_what_it_started(game):
    log = []
    ticker = system(
        "Ticker",
        log,
        on_start=lambda self: self.every(1 / 60, lambda: log.append("timer")),
        on_destroy=lambda self: log.append("end"),
    )
    game.scene.add_system(ticker)
    run(game, 2)
    assert game.scene.get_system(tw.System) is ticker
    game.scene.remove_system(ticker)
    run(game, 2)
    assert log == ["Ticker", "timer", "Ticker", "end"]

"""The analyzer knows the engine by name, so a name that changes has to change there too."""

import functools
import inspect
import re

import tickwright.extend
import tickwright.logic
import tickwright.ui
from tickwright.analyzer import contexts, hazards, library, mentions


def test_every_engine_name_in_the_tables_exists():
    tables = [*library._SAME_AS, *library._SAME_AS.values(), *library.BY_TYPE, *library.GIVE_BACK]
    tables += [*hazards.WAITS, *hazards.DRAWING, *hazards.GAME_OBJECTS, *hazards.ANY_THREAD]
    tables += [*contexts.HANDOVERS, *contexts.PHASES, *mentions._FILES, *mentions._ACTIONS]
    paths = {path.replace("()", "") for path in tables if path.startswith("tw.")}
    paths -= {"tw.Script.frame", "tw.Component.entity"}  # guesses that users make
    missing = []
    for path in sorted(paths):
        *owners, name = path.split(".")[1:]
        owner = functools.reduce(getattr, owners, tickwright)
        if not hasattr(owner, name):
            bases = [each for each in getattr(owner, "__mro__", ()) if "tickwright" in each.__module__]
            source = "".join(map(inspect.getsource, bases))
            if not re.search(rf"(self\.|^ +){name}( =|:)", source, re.MULTILINE):
                missing.append(path)
    assert len(paths) > 100 and not missing, " ".join(missing)

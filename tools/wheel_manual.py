"""A hook of the wheel's build. It adds the manual, which the editor's Help menu shows.

The pages lie beside the package, so that no exported game carries them.
"""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PARTS = ("README.md", "CHANGELOG.md", "LICENSE", "examples/README.md", "docs/*.md", "docs/images/**/*.png")


class Manual(BuildHookInterface):
    def initialize(self, version, build_data):
        root = Path(self.root)
        for pattern in PARTS if version != "editable" else ():
            for file in root.glob(pattern):
                build_data["force_include"][str(file)] = (
                    f"tickwright_manual/{file.relative_to(root).as_posix()}"
                )

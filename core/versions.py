"""The versions that a run records. Raise one when a release changes what it stands for, and at most once a release."""

from typing import NamedTuple

RELEASE = "0.2.0"
FORMAT_VERSION = 2
"""What is stored. An earlier release refuses a run of a later format. Old ones are read by `eventlog/migrations.py`."""
RULES_VERSION = 2
"""What blocks, bodies, actions, senses and the bundled minds do."""
RENDERER_VERSION = 2
"""The pixels of a look."""
SNAPSHOT_VERSION = 2
"""How the state is saved or folded, where its fields stay the same."""


class Versions(NamedTuple):
    release: str
    format: int
    rules: int
    renderer: int

    def computes_like(self, other: "Versions") -> bool:
        """Return whether the same inputs give the same events under both."""
        return (self.rules, self.renderer) == (other.rules, other.renderer)

    def __str__(self) -> str:
        return f"sightlog {self.release} (rules {self.rules}, renderer {self.renderer})"


def current_versions() -> Versions:
    return Versions(RELEASE, FORMAT_VERSION, RULES_VERSION, RENDERER_VERSION)

"""What a launcher needs to know of a node or a sensor. It knows none by name: each declares itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ball_character.arguments import Argument
from ball_character.scene import Scene


@dataclass(frozen=True)
class LaunchContext:
    """A launch as it is being planned, which a declaration's `check` reads and may add to."""

    scene: Scene
    reference: str
    """What `load_scene` takes to give the scene: its registered name, or its absolute file."""
    inputs: Sequence[str]
    """The topics that drive the scene."""
    given: Mapping[str, str]
    """The arguments as the user wrote them."""
    values: dict[str, Any]
    """The scene file's `parameters`, and over them the given arguments, parsed. A node gets those that it names."""
    nodes: list[str] = field(default_factory=list)
    """The scene's nodes, on whichever host they run. A check may append more."""
    common: dict[str, Any] = field(default_factory=dict)
    """Parameters that every node gets."""
    ignored: set[str] = field(default_factory=set)
    """Arguments that a check has found to have no effect. The launcher warns of them."""
    warnings: list[str] = field(default_factory=list)
    """Doubts that the launcher prints before it starts anything."""
    player: str = ""
    """In a scene of several players, whose node is being checked. A further player's `values` are a copy of its own."""
    prefix: str = ""
    """What that player's topics and nodes begin with: `NAME/`, or nothing for the first."""
    sensor_number: int = 0
    """How many earlier players have the same sensor, so that this one can take another port or device."""
    sensorless: list[str] = field(default_factory=list)
    """In a scene of several players, those that have no sensor."""


@dataclass(frozen=True)
class NodeDeclaration:
    """Register one under the entry point group `ball.nodes`, or `ball.sensors`. Its module should import no ROS.

    `target` is the node's class, as `module:Class`. It is empty for a sensor that needs no process of its own.
    """

    target: str
    name: str = ""
    """Its name in the graph, if that is not its entry point's. `rival/animator` lies below the scene's namespace."""
    group: str = ""
    """What `nodes:=` calls it with its like. By default a sensor's is `sensor`, and a node's is `synthesis`."""
    niceness: int = 0
    """From 0 to 19. A high one lets the pose come first on a busy machine, and above all at start-up."""
    arguments: Sequence[Argument] = ()
    """Its own launch arguments. It gets those that are given, as parameters."""
    scene_arguments: Callable[[LaunchContext], Iterable[Argument]] | None = None
    """Gives further ones, which depend on the scene."""
    takes: Sequence[str] = ()
    """The names of other `values` that it gets as parameters, where they are set."""
    check: Callable[[LaunchContext], Mapping[str, Any] | None] | None = None
    """Raises BallError for bad input, before any process starts. It may give further parameters for this node."""
    joins: Callable[[LaunchContext], bool] | None = None
    """Whether it runs in a scene that does not list it. Every scene then has its arguments."""
    owns_time: bool = False
    """Whether the scene ends when it does. Only one such node may run in a namespace."""
    reads_terminal: bool = False
    """Whether it reads the keys of the terminal that the scene is launched in."""
    feeds: Sequence[str] = ()
    """A sensor's topics. `sensor:=` offers it in each scene that takes one of them, or in all if it names none."""
    plays: Callable[[Path], bool] | None = None
    """For a sensor that plays files, whether it can play this one. It then takes the path as `sensor`."""
    stays_out: Callable[[LaunchContext], bool] | None = None
    """Whether it is left out of a scene that lists it, as a simulator is where hardware takes its place."""
    per_player: bool = False
    """Whether each further player gets one too, in its own namespace. That always holds for a sensor."""
    is_awaited: bool = False
    """Whether the scene begins only once it listens to `animator_state`, so that the two begin alike each time."""

"""`ball launch`: run a scene live."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from typing import Any

from ball_bringup.arguments import help_text
from ball_bringup.launcher import run_launch
from ball_bringup.scene_graph import SceneGraph
from ball_bringup.scenes import plan_launch, scene_names
from ball_character import load_scene
from ball_motion.errors import BallError


class _Help(Action):
    """Lists the arguments of the scene that was named before it, or else the scenes."""

    def __call__(self, parser: ArgumentParser, options: Namespace, values: Any, flag: str | None = None) -> None:
        parser.epilog = _list_arguments(options.scene) if options.scene else _list_scenes()
        parser.print_help()
        parser.exit()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scene", help="a scene's name, or a YAML file of your own")
    parser.add_argument("arguments", nargs="*", metavar="name:=value")
    parser.add_argument(
        "-h", "--help", "--show-args", action=_Help, nargs=0, default=SUPPRESS, help="list the scene's arguments"
    )


def run(options: Namespace) -> int:
    given = {}
    for word in options.arguments:
        name, separator, text = word.partition(":=")
        if not separator:
            names = ", ".join(SceneGraph(options.scene).arguments())
            raise BallError(f"{word!r} is not of the form name:=value; the names are: {names}")
        given[name] = text
    return run_launch(plan_launch(options.scene, given))


def _list_scenes() -> str:
    lines = ["scenes:"]
    for name in scene_names():
        try:
            description = load_scene(name).description
        except BallError as error:
            description = str(error)
        lines.append(f"  {name:15} {description}")
    return "\n".join([*lines, "", "`ball launch SCENE --help` lists a scene's arguments."])


def _list_arguments(scene: str) -> str:
    graph = SceneGraph(scene)
    lines = [f"  {name:15} {help_text(argument)}" for name, argument in graph.arguments().items()]
    return "\n".join([f"{graph.scene.name}: {graph.scene.description}", "", "arguments:", *lines])

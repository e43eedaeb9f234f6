from argparse import ArgumentParser, Namespace

from ball_bringup.arguments import ARGUMENTS
from ball_bringup.launcher import run_launch
from ball_bringup.scenes import load_scene, plan_launch, scene_names
from ball_motion.errors import BallError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scene")
    parser.add_argument("arguments", nargs="*", metavar="name:=value")
    scenes = [f"  {name:13} {load_scene(name)['description']}" for name in scene_names()]
    arguments = [f"  {name:13} {argument.description}" for name, argument in ARGUMENTS.items()]
    parser.epilog = "\n".join(["scenes:", *scenes, "", "arguments:", *arguments])


def run(options: Namespace) -> int:
    for word in options.arguments:
        if ":=" not in word:
            raise BallError(f"{word!r} is not of the form name:=value; the names are: {', '.join(ARGUMENTS)}")
    return run_launch(plan_launch(options.scene, dict(word.split(":=", 1) for word in options.arguments)))

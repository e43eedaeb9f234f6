"""`ball synth`: a scene, played offline by the same world as the live one."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ball_bringup.cli import warn
from ball_bringup.commands import directors
from ball_bringup.commands.options import (
    add_bones,
    add_output,
    add_reading,
    check_reading,
    checked,
    warn_unused,
    within,
    write_output,
)
from ball_bringup.commands.own_bodies import GivenRig, check_vrm
from ball_bringup.outputs import check_output, reserved
from ball_character import Push, Scene, Show, World, direct_show, load_scene, load_show, registry
from ball_character.character import POWER_RANGE
from ball_character.scene import TEMPO
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.overwriting import check_input
from ball_motion.performance import Performance, split_label
from ball_motion.props import GOAL, HOOP
from ball_motion.reading import find_takes
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_synthesis.looping.rounds import perform_loop
from ball_synthesis.performing import perform_in, perform_show
from ball_synthesis.takes import load_source, warnings_of

STUNT, PUSH = "stunt", "push"
"""Besides the scenes: one take made wilder, and a standing body that is pushed once."""
PUSHED_AT = 0.5
OUTPUT_OPTIONS = ("output", "ball_only", "fps", "rig", "map", "source_fps", "build", "size", "camera")
WORLD_OPTIONS = ("seconds", "moves", "power", "push", "set", "show", "loop")
SKILL_OPTIONS = (
    "motion",
    "bones",
    "contacts",
    "pattern",
    "spacing",
    "height",
    "mass",
    "seed",
    "idle",
    "ball",
    "ball_at",
    "tempo",
    "drag",
    "accuracy",
    "sport",
    "assist",
)
"""Each goes to the scene's argument of the same name, if it has one."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scene", help=f"one of {', '.join(_scene_names())}, or a scene's YAML file")
    seconds = "default: 10. A show, a path, a stunt or a mirrored take lasts as long as it needs"
    parser.add_argument("--seconds", type=within(float, 0.05, 36000), default=10.0, help=seconds)
    parser.add_argument("--moves", default="", metavar="A,B", help="moves to play first, in order")
    parser.add_argument("--show", type=Path, metavar="YAML", help="a show: players, props, and moves on cue")
    parser.add_argument("--tempo", type=checked(TEMPO.parse), metavar="BPM", help="put the ball's touches on a beat")
    parser.add_argument("--loop", action="store_true", help="make the last frame lead into the first")
    parser.add_argument("--drag", action="store_true", help="let a loose ball feel drag and spin")
    parser.add_argument("--accuracy", type=within(float, 0, 1), help="of shots: at 1, the default, they go in")
    power = "of a stunt or of --moves: 1 is as captured"
    parser.add_argument("--power", type=within(float, *POWER_RANGE), default=1.0, help=power)
    push = "at each second T, an impulse in N s on a body part, by default the chest"
    parser.add_argument("--push", type=checked(_push), nargs="+", default=[], metavar="T:X,Y,Z[:PART]", help=push)
    parser.add_argument("--mass", type=within(float, 10, 300), help="of a pushed body or a puppet, in kg")
    parser.add_argument("--seed", type=within(int, 0, 2**63 - 1), default=0, help="seeds every choice")
    parser.add_argument("--idle", choices=("play", "wait"), help="what the avatar does when nothing is asked")
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE", help="any other argument of the scene")
    parser.add_argument("--motion", nargs="+", default=[], metavar="PATH", help="takes: files, folders or globs")
    add_reading(parser)
    add_bones(parser)
    parser.add_argument("--contacts", nargs="+", default=[], metavar="YAML", help="corrected contacts for the takes")
    parser.add_argument("--rig", metavar="FILE", help="your own character or skeleton, which the first player is")
    parser.add_argument("--height", type=within(float, 0.3, 4), help="metres that a juggled ball should rise")
    parser.add_argument("--ball", metavar="KIND", help="play: football, basketball or juggling")
    parser.add_argument("--ball-at", metavar="X,Y", help="play: where the ball lies, in metres")
    parser.add_argument("--pattern", default="3", help="hands: a siteswap, such as 531")
    parser.add_argument("--spacing", type=within(float, 0.2, 0.8), help="hands: in metres")
    parser.add_argument("--sport", choices=("none", "dribble", "juggle"), help="mirror: the ball that the mime plays")
    parser.add_argument("--assist", type=within(float, 0, 1), help="mirror: how large a miss is forgiven")
    parser.add_argument("--path", type=Path, metavar="CSV", help="walk or dribble: x and y, in metres")
    parser.add_argument("--run", action="store_true", help="walk: run instead")
    parser.add_argument("--impulse", type=checked(_vector), default="-50,0,0", metavar="X,Y,Z", help="push: in N s")
    parser.add_argument("--at", default="chest", help="push: the body part")
    parser.add_argument("--turns", type=within(int, 0, 6), help="stunt: whole turns in the air")
    parser.add_argument("--fps", type=within(float, 1, 1000), default=60.0, help="default: 60")
    add_output(parser)


def run(options: Namespace) -> None:
    check_output(options.output, ball_only=options.ball_only)
    if Path(options.scene).suffix.lower() not in (".yaml", ".yml") and options.scene not in _scene_names():
        raise UnknownNameError("scene", options.scene, _scene_names())
    with reserved(options.output):
        rig = GivenRig.read(options) if options.rig else None
        check_vrm(options, rig.character if rig else None)
        if rig and directors.juggles_by_hand(options):
            rig = rig.able_to_juggle()
        takes = find_takes(options.motion)
        if takes or not directors.plays_clip_files(options):
            check_reading(options, takes, map_is_used=bool(rig and (rig.mapped or rig.character)))
        for file in filter(None, [options.path, *options.contacts]):  # Even where the scene does not read them.
            check_input(file)
        play = _stunt if options.scene == STUNT else _scene
        performance = play(options, rig)
    for warning in performance.take.warnings:
        warn(warning)
    if not any(split_label(contact)[1] in INDEX for ball in performance.balls for contact in set(ball.contacts)):
        warn_unused(options, ["tempo", "accuracy"], "where no ball is touched")
    (rig.write if rig else write_output)(performance, options)
    if any(prop.kind in (GOAL, HOOP) for prop in performance.props):
        print(_score_of(performance))


def _score_of(performance: Performance) -> str:
    tallies = []
    for name in (performance.player, *performance.others):
        seconds = [f"{goal.time:.2f}" for goal in performance.goals if goal.scorer == name]
        tallies.append(f"{name} {len(seconds)}" + (f" (at {', '.join(seconds)} s)" if seconds else ""))
    return f"score: {', '.join(tallies)}"


def _scene_names() -> list[str]:
    return sorted({*registry.names("scene"), STUNT, PUSH} - {"keepup", "replay"})


def _scene(options: Namespace, rig: GivenRig | None) -> Performance:
    scene = _load(options)
    show = load_show(options.show) if options.show and options.scene != PUSH else None
    if show:
        scene = show.staged(scene)
    script = directors.script_for(options)
    used = {*OUTPUT_OPTIONS, *WORLD_OPTIONS, *script.uses, *(set(SKILL_OPTIONS) & scene.arguments().keys())}
    where = f"on {options.scene}" + (" along a path" if script.follows_path else " with --show" if show else "")
    unused = [name for name in options.given if name not in used or name in script.ignores]
    warn_unused(options, unused, where)
    for name in unused:
        del options.given[name]

    values = _skill_options(options, scene) | script.options
    if rig:
        values |= {"skeletons": {scene.players[0].name: rig.skeleton}} if rig.character else {"skeleton": rig.skeleton}
        values |= {} if options.scene == PUSH else {"map": ""}
    world = scene.world(values)
    _print_warnings(world)
    pushes = list(options.push)
    if options.scene == PUSH:
        pushes.append(Push(options.at, options.impulse, time=PUSHED_AT))
    _check_pushes(pushes, world, script.seconds(options))
    if not pushes and options.scene not in ("puppet", "play"):  # There it is the puppet's too.
        warn_unused(options, ["mass"], "without --push")
    moves, director = ([], None) if show else script.direct(world, options)
    if len(world.characters) > 1 and not moves:  # Unless a show directs it, the first player plays along too.
        next(iter(world.characters.values())).plays_along = True
    if options.loop and not show:
        show = directors.as_show(moves, world, options)
    if show:
        return _play_show(show, world, pushes, options)
    if options.loop:
        return perform_loop(world, director, options.seconds, options.fps, events=pushes)
    return perform_in(
        world, script.seconds(options), options.fps, moves=moves, power=options.power, events=pushes, director=director
    )


def _play_show(show: Show, world: World, pushes: list[Push], options: Namespace) -> Performance:
    """A show and a path take as long as they need, unless seconds are given."""
    is_open_ended = "seconds" not in options.given and (options.show or show.steps[0].path)
    director = direct_show(show, world, pushes)
    for warning in director.warnings:
        warn(warning)
    perform = perform_loop if options.loop else perform_show
    return perform(world, director, None if is_open_ended else options.seconds, options.fps, events=pushes)


def _load(options: Namespace) -> Scene:
    if options.scene == PUSH:
        scene = load_scene("juggle")
        return replace(scene, players=(replace(scene.players[0], skills={}),), balls=())
    is_dribbled_path = options.scene == "dribble" and options.path and not options.show
    scene = load_scene("walk" if is_dribbled_path else options.scene)
    if not scene.players:
        raise BallError(f"{scene.path}: it has no player; add one under `players:`")
    return scene


def _skill_options(options: Namespace, scene: Scene) -> dict[str, Any]:
    values = {name: getattr(options, name) for name in (*SKILL_OPTIONS, "map", "source_fps") if name in options.given}
    arguments = scene.arguments()
    for setting in options.set:
        name, _, text = setting.partition("=")
        if (name := name.removesuffix(":")) not in arguments:
            raise UnknownNameError("argument", name, arguments)
        try:
            values[name] = arguments[name].parse(text)
        except ValueError as wanted:
            raise BallError(f"--set {setting} is not usable; give {wanted}") from None
    return values


def _print_warnings(world: World) -> None:
    skills = [skill for each in world.characters.values() for skill in (*each.skills, each.response) if skill]
    for warning in dict.fromkeys(warning for skill in skills for warning in skill.warnings):
        warn(warning)


def _check_pushes(pushes: list[Push], world: World, seconds: float) -> None:
    response = next(iter(world.characters.values())).response
    for push in pushes:
        if response:
            response.check(push)
        if push.time >= seconds:
            warn(f"the push comes after {push.time:g} s, so it is not shown; give more seconds")


def _vector(text: str) -> Array:
    try:
        return np.array([float(word) for word in text.split(",")]).reshape(3)
    except ValueError:
        raise ValueError("three numbers, as 50,0,0") from None


def _push(text: str) -> Push:
    try:
        second, impulse, *part = text.split(":", 2)
        if 0 < float(second) < np.inf:
            return Push(part[0] if part else "chest", _vector(impulse), time=float(second))
    except ValueError:
        pass
    raise ValueError("a second after the start, an impulse and perhaps a body part, as 2.5:-60,0,0:chest")


def _stunt(options: Namespace, rig: GivenRig | None) -> Performance:
    from ball_synthesis.stunts import stunt

    used = (*OUTPUT_OPTIONS, "motion", "power", "turns")
    warn_unused(options, [name for name in options.given if name not in used], "on stunt")
    name, *others = find_takes(options.motion) or ["pybullet:backflip"]
    if others:
        raise BallError(f"{others[0]}: a stunt is made from one take; give only one")
    take = load_source(name, rig_map=None if rig else options.map, source_fps=options.source_fps).take
    wilder = stunt(on_skeleton(take, rig.skeleton if rig else take.skeleton), power=options.power, turns=options.turns)
    return Performance(replace(wilder.resampled(options.fps), warnings=tuple(warnings_of([take]))))

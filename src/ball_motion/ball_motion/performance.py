"""The players' takes, with their balls and props: what every writer is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.held import HeldProp
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take

FLOOR = "floor"
FIRST_PLAYER = "player"
"""The name of a player who was given none."""
BALL_RADII = {"football": 0.11, "basketball": 0.12, "juggling": 0.034}


@dataclass(frozen=True, eq=False)
class BallTrack:
    """A ball in each frame: world `centres` (frames, 3) in metres, `rotations` (frames, 4), and `contacts`
    (frames,): the joint that holds or strikes it, `floor`, a prop's name, or empty in flight."""

    kind: str
    radius: float
    centres: Array
    rotations: Array
    contacts: Array

    def __getitem__(self, frames: slice | Array) -> "BallTrack":
        return BallTrack(self.kind, self.radius, self.centres[frames], self.rotations[frames], self.contacts[frames])


@dataclass(frozen=True)
class Goal:
    """A goal or a basket: its second, the player who scored it, and the name of the goal or hoop."""

    time: float
    scorer: str
    prop: str


@dataclass(frozen=True, eq=False)
class Performance:
    """A take, and a track of the same frames for each of its balls.

    `others` are further players by name, with the same frames. A contact with one of them reads `name/joint`.
    `props` stand on the floor, and `held` are those in the players' hands. `player` names the one whose `take` it is.

    The last three are keyed as `takes` is, and may leave players out. `fingers` are a take's own finger motion, as
    `hand_shapes` has it. `characters` are the files of users' characters, and `builds` are those of the athlete.
    """

    take: Take
    balls: tuple[BallTrack, ...] = ()
    others: Mapping[str, Take] = field(default_factory=dict)
    props: tuple[StageProp, ...] = ()
    held: tuple[HeldProp, ...] = ()
    goals: tuple[Goal, ...] = ()
    player: str = FIRST_PLAYER
    fingers: Mapping[str, Array] = field(default_factory=dict)
    characters: Mapping[str, str | PathLike[str]] = field(default_factory=dict)
    builds: Mapping[str, str] = field(default_factory=dict)

    @property
    def takes(self) -> dict[str, Take]:
        """Every player's, by what its columns and contacts begin with. That is empty for the first."""
        return {"": self.take, **self.others}

    def __getitem__(self, frames: slice) -> "Performance":
        """Return some frames, which must follow each other. The first of them is at second 0."""
        start, stop, _ = frames.indices(len(self.take))
        shifted = (replace(goal, time=goal.time - start / self.take.fps) for goal in self.goals)
        return replace(
            self,
            take=self.take[frames],
            balls=tuple(ball[frames] for ball in self.balls),
            others={name: take[frames] for name, take in self.others.items()},
            held=tuple(held[frames] for held in self.held),
            goals=tuple(goal for goal in shifted if 0 <= goal.time < (stop - start) / self.take.fps),
            fingers={who: fingers[frames] for who, fingers in self.fingers.items()},
        )

    def seen_by(self, player: str) -> "Performance":
        """Return the same, with one of the players as the first."""
        if player == self.player:
            return self

        def renamed(who: str) -> str:
            return "" if who == player else who or self.player

        def relabelled(contact: str) -> str:
            who, joint = split_label(contact)
            return label(renamed(who), joint) if joint in INDEX else contact

        balls = [
            replace(ball, contacts=np.array([relabelled(contact) for contact in ball.contacts], dtype=object))
            for ball in self.balls
        ]
        return replace(
            self,
            take=self.others[player],
            balls=tuple(balls),
            others={renamed(who): take for who, take in self.takes.items() if who != player},
            held=tuple(replace(held, who=renamed(held.who)) for held in self.held),
            player=player,
            fingers={renamed(who): fingers for who, fingers in self.fingers.items()},
            characters={renamed(who): path for who, path in self.characters.items()},
            builds={renamed(who): build for who, build in self.builds.items()},
        )

    def resampled(self, fps: float) -> "Performance":
        """Return the same at another frame rate. Each frame has the contacts of the nearest old one."""
        take = self.take.resampled(fps)
        old_frames = np.arange(len(self.take))
        frames = take.times * self.take.fps
        nearest = frames.round().astype(int).clip(0, old_frames[-1])
        balls = [
            replace(
                ball,
                centres=curves.linear(old_frames, ball.centres, frames),
                rotations=rot.unit(curves.linear(old_frames, rot.continuous(ball.rotations), frames)),
                contacts=ball.contacts[nearest],
            )
            for ball in self.balls
        ]
        others = {name: other.resampled(fps) for name, other in self.others.items()}
        held = tuple(each[nearest] for each in self.held)
        fingers = {who: rotations_at(each, frames) for who, each in self.fingers.items()}
        return replace(self, take=take, balls=tuple(balls), others=others, held=held, fingers=fingers)


def rotations_at(rotations: Array, frames: Array) -> Array:
    """Return rotations (frames, ..., 4) at fractional frames, blended between the two around each."""
    last = len(rotations) - 1
    before = frames.astype(int).clip(0, last)
    share = (frames - before).clip(0, 1).astype(rotations.dtype).reshape(-1, *[1] * (rotations.ndim - 2))
    return rot.blend(rotations[before], rotations[np.minimum(before + 1, last)], share)


def label(who: str, name: str) -> str:
    """Return what a player's joint or column is called: `other/l_ankle`, or `l_ankle` where `who` is empty."""
    return f"{who}/{name}" if who else name


def split_label(text: str) -> tuple[str, str]:
    """Return the `who` and the `name` of a `label`."""
    who, _, name = text.rpartition("/")
    return who, name

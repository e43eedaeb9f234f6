"""A skill says what a body does next, from any place, heading and pose."""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ball_character.arguments import Argument
from ball_character.events import Input, Push, Request
from ball_character.state import BodyState, WorldState
from ball_motion.held import Prop as Prop
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_physics.balls import Ball, Contact


@dataclass(frozen=True)
class Entry:
    """Where the body must stand for a skill to start. With no `place` and no `heading`, it starts as the body is.

    `place` is the pelvis's, as x + iy. The character gets to within 12 cm and 20 degrees, and waits for `not_before`.
    """

    place: complex | None = None
    heading: float | None = None
    not_before: float = 0.0


@dataclass(frozen=True, eq=False)
class Inputs:
    """What has come for a skill by this tick.

    `requests` are those at the head of the queue that are the skill's own, under their known spellings. They stay
    until an Intent has `taken` them. `cancelled` are requests that it had taken, and need no longer play. With `leave`,
    something else wants the body: the skill should come to a stand soon, and then be `done`.

    `following` is the first waiting request that is another skill's. With `hand_over`, that skill can go on with this
    one's ball in play, so the ball should not be let fall.
    """

    requests: Sequence[Request] = ()
    cancelled: Sequence[Request] = ()
    leave: bool = False
    samples: Sequence[Input] = ()
    pushes: Sequence[Push] = ()
    following: Request | None = None
    hand_over: bool = False


@dataclass(frozen=True)
class Opening:
    """The first open place in a chain of clips: the clip before it, its start, and when it is chosen."""

    number: int
    after: str
    start: float
    decide: float


@dataclass(frozen=True)
class Activity:
    """What a skill is doing, in words for viewers. A new `number` means that a move has begun, even the same again.

    `source` is one of clips, response, hands, touch and body. `until` is the second at which the move ends, if known.
    """

    move: str
    clip: str = ""
    number: int = 0
    until: float = 0.0
    next_move: str = ""
    source: str = "clips"
    opening: Opening | None = None


@dataclass(frozen=True)
class Selection:
    """A clip that a skill has just chosen. Without a `request` it is a `link` toward one, or idle play."""

    number: int
    move: str
    clip: str
    start: float
    power: float = 1.0
    request: str = ""
    link: bool = False


@dataclass(eq=False)
class Intent:
    """One tick of a skill. Only the `pose`, a one-frame take in the world, is needed.

    `planted` (2,) says how firmly the left and right foot stand, from 0 to 1; by default that is read from the pose.
    `contacts` gives, by ball number, a new plan for each ball whose plan has changed. The next unused number adds a
    ball. A plan that ends in a SERVE lets the ball go at that time.

    `taken` are requests that leave the queue, and `played` those that have now been played. `abandoned` were taken, but
    will not be, and `refused` cannot be, each with its reason. When a skill is `done`, what it had taken counts as
    played, and the balls that it does not carry are loose. With `again` as well, nothing counts as played, and the
    skill is entered anew, as when it has more to fetch.

    `reports` are sent on the topic of each name, and each of `warnings` is said once. With `prompt`, a live scene steps
    the skill whenever a sample comes, and not on the ticks, so that a person's hand is answered at once.

    `asks` are requests for characters, each named by its `who`, as when a passer calls for the ball to be received.
    They go to the head of the queue.
    `landed` gives the second of a request's contact, by the tick on which it is played at the latest. With `hands_over`
    as well as `done`, the balls stay in play, and the following skill is entered on the next tick.

    `is_checked` saves time for a skill that has asked `bearing.needs_no_care` of many poses at once: this one passed.
    """

    pose: Take
    planted: Array | None = None
    contacts: Mapping[int, Sequence[Contact]] = field(default_factory=dict)
    activity: Activity | None = None
    taken: Sequence[Request] = ()
    played: Sequence[Request] = ()
    abandoned: Sequence[Request] = ()
    refused: Sequence[tuple[Request, str]] = ()
    done: bool = False
    again: bool = False
    reports: Mapping[str, Any] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    prompt: bool = False
    asks: Sequence[Request] = ()
    landed: Sequence[tuple[Request, float]] = ()
    hands_over: bool = False
    is_checked: bool = False


class Skill(ABC):
    """The base of every skill. Register a subclass under the entry point group `ball.skills`.

    `options` holds a value for each of its `arguments`, and a live one may change. The constructor loads and checks
    what it needs, and raises BallError for bad input. `enter` must then start afresh, since a skill is entered many
    times. Without a `skeleton`, a skill may choose one; the character's other skills then get that.
    """

    moves: Sequence[str] = ()
    """The names that viewers offer."""
    aliases: Mapping[str, str] = {}
    """Further names that it answers to, each with the name that its requests then carry."""
    arguments: ClassVar[Sequence[Argument]] = ()
    inputs: ClassVar[Mapping[str, str]] = {}
    """The type of each topic that it takes samples from, as `geometry_msgs/msg/Point`."""
    ball: Ball | None = None
    """The kind that it plays with."""
    adds_balls = False
    """Whether its moves add the balls that they need, so that it has some by the time of a later request."""
    props: Sequence[Prop] = ()
    """What the body holds while this skill plays."""
    joins_itself = False
    """Whether its first pose always goes on from the body's. If not, the character eases into it and locks the feet."""
    takes_pushes = False
    """Whether pushes come to it as inputs, instead of interrupting it."""
    takes_over = False
    """Whether it can be entered with its ball in play, which another skill of the character has handed over."""
    keeps_cues = False
    """Whether it lands a request's contact on that request's `at`, or else as soon as it can, and tells when."""
    parting_moves: Collection[str] = ("drop", "pass", "shoot")
    """The moves after which it no longer has its ball. A move that is aimed at a `target` is taken to be one too."""

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        defaults = {argument.name: argument.default for argument in self.arguments}
        self.options: Mapping[str, Any] = ChainMap({} if options is None else options, defaults)  # type: ignore[arg-type]
        self.skeleton = skeleton or Skeleton.standard()
        self.warnings: list[str] = []
        """What is doubtful in the files that it has read."""

    def reset(self) -> None:  # noqa: B027
        """The scene starts again: forget whatever is kept from one `enter` to the next."""

    def spell(self, name: str) -> str | None:
        """The known spelling of a name that no list could hold, such as a siteswap. BallError says why it is none."""
        return None

    def suits(self, request: Request, world: WorldState) -> bool:
        """Of several skills that know a request's name, one that it does not suit gets it last."""
        return True

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        """What it needs before it can play a request, or with none, play on by itself. BallError refuses it."""
        return Entry()

    def begin(self, world: WorldState) -> bool:
        """Open the scene, already at play at `world.home`, with its balls wherever it needs them.

        A ball that the scene did not lay down is the first character's at this moment. A skill that gives False, as by
        default, is approached and entered like any other.
        """
        return False

    @abstractmethod
    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        """Start from the body as it is. The request counts as taken. The first `step` comes at `world.time`."""

    @abstractmethod
    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        """The body at a second of the scene."""

    def prepare(self) -> None:  # noqa: B027
        """Heavy work that the next step would otherwise do. A live scene calls it once a pose has gone out."""


class Travel(Skill):
    """The skill by which a character stands about, and gets to where another skill can start."""

    @abstractmethod
    def go_to(self, body: BodyState, entry: Entry, world: WorldState) -> None:
        """Set out, round any balls that lie in the way. Its intents are `done` whenever it stands still.

        It is called in place of `enter`, which only stands. With `inputs.leave`, it stops as soon as it can.
        """


class Response(Skill):
    """The skill by which a character takes a push. Once entered, it is `done` when the body stands again."""

    takes_pushes = True
    joins_itself = True

    @abstractmethod
    def check(self, push: Push) -> Push:
        """The push with its joint's known name. BallError says why it is none."""

    @abstractmethod
    def flinches(self, body: BodyState, push: Push, time: float, *, busy: bool) -> bool:
        """Whether the push is light enough for the playing skill to go on. If so, `overlay` shows it.

        If not, the response is entered, and the push is among its first inputs. A body is `busy` while it has a ball.
        """

    @abstractmethod
    def overlay(self, time: float, pose: Take) -> Intent | None:
        """Another skill's pose with the flinch added, and what to report. None when there is no flinch."""

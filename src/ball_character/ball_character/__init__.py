"""Skills, characters and the world that they share. It knows no ROS, and no skill."""

from ball_character.arguments import Argument
from ball_character.character import Character
from ball_character.declaration import LaunchContext, NodeDeclaration
from ball_character.events import Cancel, Input, Outcome, Push, Request, Status
from ball_character.offline import run
from ball_character.placement import Placement
from ball_character.scene import Scene, load_scene
from ball_character.show import Show
from ball_character.show_file import load_show
from ball_character.skill import Activity, Entry, Inputs, Intent, Prop, Skill
from ball_character.staging import direct_show
from ball_character.state import BodyState, WorldState
from ball_character.world import Frame, World

__all__ = [
    "Activity",
    "Argument",
    "BodyState",
    "Cancel",
    "Character",
    "Entry",
    "Frame",
    "Input",
    "Inputs",
    "Intent",
    "LaunchContext",
    "NodeDeclaration",
    "Outcome",
    "Placement",
    "Prop",
    "Push",
    "Request",
    "Scene",
    "Show",
    "Skill",
    "Status",
    "World",
    "WorldState",
    "direct_show",
    "load_scene",
    "load_show",
    "run",
]

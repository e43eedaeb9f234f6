"""What the selector and the animator share: each builds the same library from the same parameters."""

from ball_ros.node import BallNode
from ball_synthesis.play import library_from_text
from ball_synthesis.skills.clips.sequencer import Sequencer


def take_parameters(node: BallNode) -> tuple[str, str, float]:
    motion = node.parameter(
        "motion", "", "Takes: files, folders or globs, parted by commas. Empty for the built-in one"
    )
    rig_map = node.parameter("map", "", "A YAML file that overrides what is guessed about the takes' rig")
    source_fps = node.parameter("source_fps", 0.0, "The takes' true frame rate; 0 for their own", within=(0.0, 1e4))
    return motion, rig_map, source_fps


def sequencer_of(node: BallNode) -> Sequencer:
    sport = node.parameter("sport", "juggle", "juggle or dribble")
    bones = node.parameter("bones", "", "The interaction bones, such as feet,knees. Empty for the sport's own")
    seed = node.parameter("seed", 0, "Seeds every choice", within=(0, 2**63 - 1))
    contacts = node.parameter("contacts", "", "Files of corrected contacts for the takes, parted by commas")
    motion, rig_map, source_fps = take_parameters(node)
    library = library_from_text(sport, motion, bones, contacts, rig_map, source_fps)
    return Sequencer(library, seed)

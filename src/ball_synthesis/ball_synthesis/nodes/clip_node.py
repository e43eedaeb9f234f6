"""What the selector and the animator share: each builds the same library from the same parameters."""

from ball_ros.node import BallNode
from ball_synthesis.play import library_from_text
from ball_synthesis.sequencer import Sequencer


class ClipNode(BallNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        sport = self.parameter("sport", "juggle", "juggle or dribble")
        motion = self.parameter(
            "motion", "", "Takes: files, folders or globs, parted by commas. Empty for the built-in one"
        )
        bones = self.parameter("bones", "", "The interaction bones, such as feet,knees. Empty for the sport's own")
        self.seed = self.parameter("seed", 0, "Seeds every choice", within=(0, 2**63 - 1))
        contacts = self.parameter("contacts", "", "Files of corrected contacts for the takes, parted by commas")
        rig_map = self.parameter("map", "", "A YAML file that overrides what is guessed about the takes' rig")
        source_fps = self.parameter("source_fps", 0.0, "The takes' true frame rate; 0 for their own", within=(0.0, 1e4))
        self.library = library_from_text(sport, motion, bones, contacts, rig_map, source_fps)
        self.sequencer = Sequencer(self.library, self.seed)

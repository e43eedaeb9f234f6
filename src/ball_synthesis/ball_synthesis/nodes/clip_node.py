"""What the selector and the animator share: each builds the same library from the same parameters."""

from ball_ros.node import BallNode
from ball_synthesis.play import load_library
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
        self.library = load_library(sport, [motion] if motion else [], bones=[bones])
        self.sequencer = Sequencer(self.library, self.seed)

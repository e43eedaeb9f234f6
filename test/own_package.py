"""A user's pip package with a node and a sensor, and no ament executable."""

DECLARATIONS = """
from ball_character import Argument, NodeDeclaration
from ball_motion.errors import BallError

def check(launch):
    if launch.values.get("greeting") == "boo":
        raise BallError("greeting:=boo is rude; give another")

GREETER = NodeDeclaration("mine_nodes:Greeter", arguments=[Argument("greeting", "hello", "What it says")], check=check)
CLICKER = NodeDeclaration("mine_nodes:Clicker", arguments=[Argument("clicks", 1, "How many", within=(1, 9))])
"""
NODES = """
from ball_ros.node import BallNode

class Greeter(BallNode):
    def __init__(self):
        super().__init__("greeter")
        self.get_logger().info("it says " + self.parameter("greeting", "hello", "What it says"))

class Clicker(BallNode):
    def __init__(self):
        super().__init__("clicker")
        self.get_logger().info(f"it clicks {self.parameter('clicks', 1, 'How many')} times")
"""
ENTRY_POINTS = """
[ball.nodes]
greeter = mine:GREETER
broken = mine:MISSING
[ball.sensors]
clicker = mine:CLICKER
"""
SCENE = """
format: 1
players: {player: {skills: [football]}}
balls: [{kind: football}]
nodes: [animator, ball, greeter]
"""


def install(folder):
    """Lay it out as pip would, with its scene beside it. Gives the folder to put on Python's path."""
    metadata = folder / "site" / "mine-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(ENTRY_POINTS)
    (metadata.parent / "mine.py").write_text(DECLARATIONS)
    (metadata.parent / "mine_nodes.py").write_text(NODES)
    (folder / "mine.yaml").write_text(SCENE)
    return metadata.parent

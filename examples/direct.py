"""Direct a running scene by the action `perform`, one move after another.

Start `ball launch play`, and then: python examples/direct.py fetch right_instep drop flip
"""

import sys

import rclpy
from ball_msgs.action import Perform
from rclpy.action import ActionClient
from rclpy.node import Node


def perform(node: Node, client: ActionClient, name: str) -> bool:
    """Ask for a move and wait until it has ended. Gives whether it was played."""

    def show(message: Perform.Impl.FeedbackMessage) -> None:
        print(f"{name}: {message.feedback.stage}, while the avatar does {message.feedback.move}", flush=True)

    accepted = client.send_goal_async(Perform.Goal(name=name), feedback_callback=show)
    rclpy.spin_until_future_complete(node, accepted)
    ended = accepted.result().get_result_async()
    rclpy.spin_until_future_complete(node, ended)
    result = ended.result().result
    print(f"{name}: played" if result.played else f"{name}: not played, since {result.reason}", flush=True)
    return result.played


if __name__ == "__main__":
    rclpy.init()
    director = Node("director", namespace="avatar")
    performing = ActionClient(director, Perform, "perform")
    if not performing.wait_for_server(timeout_sec=30):
        sys.exit("no scene is running under /avatar; start one, as with `ball launch play`")
    sys.exit(0 if all(perform(director, performing, name) for name in sys.argv[1:]) else 1)

from launch import LaunchDescription

from ball_bringup.ros_launch import describe


def generate_launch_description() -> LaunchDescription:
    return describe("dribble")

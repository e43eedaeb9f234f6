from ball_bringup.ros_launch import describe_any
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return describe_any()

from glob import glob

from setuptools import find_packages, setup

NAME = "ball_view"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["py.typed", "web/*.js", "web/*.css"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    scripts=glob("scripts/*"),
    entry_points={
        "ball.nodes": [
            "avatar_publisher = ball_view.declarations:AVATAR_PUBLISHER",
            "markers = ball_view.declarations:MARKERS",
            "rival_publisher = ball_view.declarations:RIVAL_PUBLISHER",
            "robot_publisher = ball_view.declarations:ROBOT_PUBLISHER",
            "web_viewer = ball_view.declarations:WEB_VIEWER",
        ],
        "ball.sensors": [
            "mouse_hands = ball_view.declarations:MOUSE_HANDS",
        ],
    },
)

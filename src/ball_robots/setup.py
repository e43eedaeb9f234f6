from glob import glob

from setuptools import find_packages, setup

NAME = "ball_robots"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["py.typed", "presets/*", "scenes/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    scripts=glob("scripts/*"),
    entry_points={
        "ball.nodes": [
            "ball_tracker = ball_robots.declarations:BALL_TRACKER",
            "controller = ball_robots.declarations:CONTROLLER",
            "robot = ball_robots.declarations:ROBOT",
            "simulator = ball_robots.declarations:SIMULATOR",
        ],
        "ball.scenes": [
            "keepup = ball_robots.declarations:KEEPUP",
        ],
    },
)

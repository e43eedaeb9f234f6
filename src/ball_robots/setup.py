from glob import glob

from setuptools import find_packages, setup

NAME = "ball_robots"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["py.typed", "presets/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    scripts=glob("scripts/*"),
    entry_points={
        "ball.nodes": [
            "robot = ball_robots.declarations:ROBOT",
        ],
    },
)

from glob import glob

from setuptools import find_packages, setup

NAME = "ball_bringup"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["py.typed", "config/*.*", "config/*/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.py")),
    ],
    scripts=glob("scripts/*"),
    entry_points={
        "console_scripts": [
            "ball = ball_bringup.cli:main",
        ],
        "ball.nodes": [
            "player = ball_bringup.declarations:PLAYER",
            "recorder = ball_bringup.declarations:RECORDER",
        ],
        "ball.sensors": [
            "bag_sensor = ball_bringup.declarations:BAG_SENSOR",
            "demo_body = ball_bringup.declarations:DEMO_BODY",
            "take_player = ball_bringup.declarations:TAKE_PLAYER",
        ],
    },
)

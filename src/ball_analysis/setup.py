from glob import glob

from setuptools import find_packages, setup

NAME = "ball_analysis"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["py.typed", "gestures/*.npz"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    scripts=glob("scripts/*"),
    entry_points={
        "ball.nodes": [
            "muscles = ball_analysis.declarations:MUSCLES",
            "recognizer = ball_analysis.declarations:RECOGNIZER",
        ],
    },
)

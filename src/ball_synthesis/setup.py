from glob import glob

from setuptools import find_packages, setup

NAME = "ball_synthesis"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["py.typed", "scenes/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    scripts=glob("scripts/*"),
    entry_points={
        "ball.skills": [
            "basketball = ball_synthesis.skills.basketball.skill:Basketball",
            "court = ball_synthesis.skills.court.skill:Court",
            "football = ball_synthesis.skills.football.skill:Football",
            "footwork = ball_synthesis.skills.locomotion.footwork:Footwork",
            "guard = ball_synthesis.skills.locomotion.guard:Guard",
            "hands = ball_synthesis.skills.hands.skill:Hands",
            "kicking = ball_synthesis.skills.kicking.skill:Kicking",
            "locomotion = ball_synthesis.skills.locomotion.skill:Locomotion",
            "mirror = ball_synthesis.skills.mirror.skill:Mirror",
            "passing = ball_synthesis.skills.hand_passing.skill:HandPassing",
            "puppet = ball_synthesis.skills.puppet.skill:Puppetry",
            "recovery = ball_synthesis.skills.recovery.skill:Recovery",
            "sparring = ball_synthesis.skills.locomotion.skill:Sparring",
            "touch = ball_synthesis.skills.touch.skill:Touching",
        ],
        "ball.scenes": [
            "dribble = ball_synthesis.scene_files:DRIBBLE",
            "hands = ball_synthesis.scene_files:HANDS",
            "juggle = ball_synthesis.scene_files:JUGGLE",
            "mirror = ball_synthesis.scene_files:MIRROR",
            "passing = ball_synthesis.scene_files:PASSING",
            "play = ball_synthesis.scene_files:PLAY",
            "puppet = ball_synthesis.scene_files:PUPPET",
            "rally = ball_synthesis.scene_files:RALLY",
            "replay = ball_synthesis.scene_files:REPLAY",
            "spar = ball_synthesis.scene_files:SPAR",
            "touch = ball_synthesis.scene_files:TOUCH",
            "walk = ball_synthesis.scene_files:WALK",
        ],
        "ball.nodes": [
            "animator = ball_synthesis.declarations:ANIMATOR",
            "ball = ball_synthesis.declarations:BALL",
            "rival = ball_synthesis.declarations:RIVAL",
            "selector = ball_synthesis.declarations:SELECTOR",
        ],
    },
)

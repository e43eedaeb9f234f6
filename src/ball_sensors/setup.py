from glob import glob

from setuptools import find_packages, setup

NAME = "ball_sensors"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["py.typed", "pages/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    scripts=glob("scripts/*"),
    entry_points={
        "ball.sensors": [
            "camera = ball_sensors.declarations:CAMERA",
            "demo = ball_sensors.declarations:DEMO",
            "demo_hands = ball_sensors.declarations:DEMO_HANDS",
            "demo_touches = ball_sensors.declarations:DEMO_TOUCHES",
            "hand_recording = ball_sensors.declarations:HAND_RECORDING",
            "imu_recording = ball_sensors.declarations:IMU_RECORDING",
            "keyboard = ball_sensors.declarations:KEYBOARD",
            "leap = ball_sensors.declarations:LEAP",
            "pad = ball_sensors.declarations:PAD",
            "phone = ball_sensors.declarations:PHONE",
            "pose_hands = ball_sensors.declarations:POSE_HANDS",
            "vmc = ball_sensors.declarations:VMC",
            "webcam = ball_sensors.declarations:WEBCAM",
            "wiimote = ball_sensors.declarations:WIIMOTE",
        ],
    },
)

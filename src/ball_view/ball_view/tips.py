"""The line that tells a newcomer what to try in the web viewer."""

from collections.abc import Sequence

REPLAY_TIP = "Drag the slider to go back and forth, or the picture to look around."
_TAP_A_MOVE = "Tap a move below."
_BY_SENSOR = {
    "phone": "Draw a shape in the air with the phone, or tap a move.",
    "wiimote": "Draw a shape in the air with the remote, or tap a move.",
    "keyboard": "Press a key in the terminal, or tap a move.",
}
_BY_HAND_SENSOR = {
    "mouse": "Flick a hand's green handle upward to throw a ball.",
    "leap": "Toss with your empty hands over the sensor.",
    "camera": "Toss with your empty hands in front of the camera.",
}
_BY_BODY_SENSOR = {
    "webcam": "Stand back until the camera sees your feet, and move.",
    "vmc": "Start your tracker's VMC sender, and move.",
    "demo": "A generated person is moving. To take over, launch with sensor:=webcam.",
}
_ON_THE_PAD = "Open the pad's page, whose address is in the terminal, and drag the body there."


def tip_for(inputs: Sequence[str], sensor: str, *, has_players: bool) -> str:
    """It follows from the topics that drive a scene and from its sensor, so a user's own scene gets one too."""
    if "tracked_hands" in inputs and sensor in _BY_HAND_SENSOR:
        return _BY_HAND_SENSOR[sensor]
    if "tracked_body" in inputs:
        return _BY_BODY_SENSOR.get(sensor, "Tap the body to push it.")
    if "touches" in inputs and "imu/data_raw" not in inputs and sensor in ("pad", "phone", "mouse"):
        return _ON_THE_PAD
    if sensor in _BY_SENSOR:
        return _BY_SENSOR[sensor]
    if not has_players:
        return "Tap a move below, or tap the ball to nudge it."
    if "path" in inputs:
        return "Tap a move below, or tap the floor and then “walk it”."
    if "tracked_hands" in inputs:
        return "Tap a number below. Each is a juggling pattern."
    return "Tap a move below, or tap the body to push it." if "push" in inputs else _TAP_A_MOVE

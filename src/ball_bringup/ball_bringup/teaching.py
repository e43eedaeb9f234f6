"""`ball gestures teach`: the running recognizer learns the next movement."""

from ball_bringup.visiting import visiting
from ball_motion.errors import BallError, UnknownNameError
from ball_synthesis.bindings import bind, own_file
from ball_synthesis.skills.clips.sequencer import kind_of

DISCOVERY_SECONDS = 8.0


def teach(label: str, move: str | None, *, namespace: str, timeout: float) -> None:
    with visiting("teacher", namespace) as visit:
        from ball_msgs.msg import AnimatorState, Gesture
        from ball_msgs.srv import TeachGesture

        from ball_ros import qos

        states = visit.collect(AnimatorState, "animator_state", qos.LATCHED)
        gestures = visit.collect(Gesture, "gesture", qos.STREAM)
        client = visit.node.create_client(TeachGesture, "teach_gesture")
        if not visit.wait(lambda: client.service_is_ready() and (states or not move), DISCOVERY_SECONDS):
            raise BallError(
                f"no scene is running under {namespace}; start one, as with `ball launch juggle sensor:=phone`"
            )
        if any(name == "demo" and space == namespace for name, space in visit.node.get_node_names_and_namespaces()):
            raise BallError("the scene's sensor is the generated demo; launch it with your own, as with sensor:=phone")
        if move:
            known = dict.fromkeys([*states[-1].moves, *map(kind_of, states[-1].moves), "left", "right"])
            if move not in known:
                raise UnknownNameError("move", move, known)
        visit.wait(lambda: False, 0.5)  # For the recognizer to find us too.
        answer = client.call_async(TeachGesture.Request(label=label, timeout=timeout))
        if not visit.wait(answer.done, DISCOVERY_SECONDS) or not answer.result().accepted:
            raise BallError(answer.result().message if answer.done() else "the recognizer does not answer; try again")
        gestures.clear()
        print(f"Hold still, perform {label} once, and hold still again.", flush=True)
        if not visit.wait(lambda: any(gesture.label == label for gesture in gestures), timeout):
            raise BallError(
                f"nothing moved within {timeout:g} s; check the sensor's signal in the viewer, and try again"
            )
    if move:
        bind(label, move)
        print(f"Learnt {label}. It asks for {move}, as {own_file()} now says.")
    else:
        print(f"Learnt {label}.")

"""`ball gestures teach`: the running recognizer learns the next movement."""

import time
import uuid
from typing import Any

from ball_bringup.cli import warn
from ball_bringup.temporary_node import Visit, visiting
from ball_motion.errors import BallError, UnknownNameError
from ball_synthesis.bindings import bind, own_file, read_own

DISCOVERY_SECONDS = 8.0
ASKING_SECONDS = 0.2
"""The lesson lasts only while we ask after it, so it ends however this process does."""
CANCELLING_SECONDS = 1.0


def teach(label: str, move: str | None, *, namespace: str, timeout: float) -> None:
    if move:
        read_own()  # A damaged file is refused before anybody performs.
    with visiting("teacher", namespace) as visit:
        from ball_msgs.msg import AnimatorState, MoveAliases
        from ball_msgs.srv import GiveLesson

        from ball_ros import qos

        states = visit.collect(AnimatorState, "animator_state", qos.LATCHED)
        aliases = visit.collect(MoveAliases, "move_aliases", qos.LATCHED)
        client = visit.node.create_client(GiveLesson, "give_lesson")
        if not visit.wait(lambda: client.service_is_ready() and (states or not move), DISCOVERY_SECONDS):
            raise BallError(
                f"no scene is running under {namespace}; start one, as with `ball launch juggle sensor:=phone`"
            )
        if any(name == "demo" and space == namespace for name, space in visit.node.get_node_names_and_namespaces()):
            raise BallError("the scene's sensor is the generated demo; launch it with your own, as with sensor:=phone")
        visit.wait(lambda: False, 0.5)  # For the recognizer to find us too.
        if move:
            visit.wait(lambda: aliases or not visit.node.count_publishers("move_aliases"), DISCOVERY_SECONDS)
            known = [*states[-1].moves, *(aliases[-1].names if aliases else ())]
            if move not in known:
                raise UnknownNameError("move", move, dict.fromkeys(known))

        request = GiveLesson.Request(id=uuid.uuid4().hex, label=label)
        try:
            lookalike = _hold_lesson(visit, client, request, timeout)
        except BaseException:  # Ctrl-C too.
            request.cancel = True
            visit.wait(client.call_async(request).done, CANCELLING_SECONDS)
            raise
    if move:
        bind(label, move)
        print(f"Learnt {label}. It asks for {move}, as {own_file()} now says.")
    else:
        print(f"Learnt {label}.")
    if lookalike:
        warn(f"{label} is like {lookalike}, so the two may be mixed up; if they are, forget it and teach another shape")


def _hold_lesson(visit: Visit, client: Any, request: Any, timeout: float) -> str:
    """Wait until the gesture is learnt. Return another gesture that it is like, if there is one."""
    answer = _ask(visit, client, request)
    print(f"Hold still, perform {request.label} once, and hold still again.", flush=True)
    deadline = time.monotonic() + timeout
    while answer.status != answer.LEARNT:
        if time.monotonic() > deadline:
            what = "no movement would do" if answer.tries else "nothing moved"
            raise BallError(f"{what} within {timeout:g} s; check the sensor's signal in the viewer, and try again")
        visit.wait(lambda: False, ASKING_SECONDS)
        tries = answer.tries
        answer = _ask(visit, client, request)
        if answer.tries > tries and answer.message:
            print(f"Not learnt: {answer.message}. Perform it again.", flush=True)
    return answer.message


def _ask(visit: Visit, client: Any, request: Any) -> Any:
    future = client.call_async(request)
    if not visit.wait(future.done, DISCOVERY_SECONDS):
        raise BallError("the recognizer does not answer; try again")
    answer = future.result()
    if answer.status == answer.REFUSED:
        raise BallError(answer.message)
    return answer

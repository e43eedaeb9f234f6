"""What a body tracker saw, from a bag."""

import numpy as np

from ball_bringup.bags.inputs import TYPES, inputs_in
from ball_bringup.bags.reading import POSE_TYPE, Bag, stamp_of
from ball_motion.tracked_takes import Sample


def has_only_bodies(bag: Bag) -> bool:
    """Whether it holds a tracked body, and not the poses of an avatar that followed it."""
    types = {topic.msgtype for topic in bag.topics.values()}
    return TYPES["tracked_body"] in types and POSE_TYPE not in types


def bodies_in_bag(bag: Bag) -> list[Sample]:
    """Return a bag's tracked bodies, timed by their stamps.

    Where those do not advance, the times of recording are used.
    """
    from ball_ros.body_messages import decode_body
    from ball_ros.errors import BadMessageError

    (topic,) = inputs_in(bag, ["tracked_body"], "")
    stamps = []
    arrivals = []
    bodies = []
    faults = []
    for _, arrival, message in bag.messages(topic):
        try:
            bodies.append(decode_body(message))
        except BadMessageError as error:
            faults.append(error)
            continue
        stamps.append(stamp_of(message))
        arrivals.append(arrival)
    if faults:
        bag.warn(f"{bag.path}: {len(faults)} messages on {topic} are left out; of the first, {faults[0]}")

    stamp_steps = np.diff(stamps)
    steps = np.where(stamp_steps > 0, stamp_steps, np.diff(arrivals)) / 1e9
    return list(zip([0.0, *np.cumsum(steps).tolist()], bodies))

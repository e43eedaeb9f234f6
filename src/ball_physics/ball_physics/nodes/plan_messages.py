"""A plan of contacts as a ContactPlan, and back."""

from dataclasses import asdict

from ball_msgs import msg
from geometry_msgs.msg import Point, Vector3

from ball_motion.performance import FLOOR
from ball_motion.skeleton import INDEX
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.plan import Plan
from ball_ros.convert import filled, nanoseconds, to_array, to_header, to_pose, to_stamp, to_twist
from ball_ros.errors import BadMessageError


def encode_plan(plan: Plan, number: int, origin: int, now: float) -> msg.ContactPlan:
    """Times are seconds after `origin` nanoseconds."""
    contacts = [
        msg.Contact(
            kind=int(contact.kind),
            ball=index,
            time=to_stamp(origin, contact.time),
            joint=contact.joint,
            point=filled(Point(), contact.centre - contact.normal * ball.radius),
            normal=filled(Vector3(), contact.normal),
            limb_velocity=filled(Vector3(), contact.limb_velocity),
            pose=to_pose(contact.centre, contact.rotation),
            twist=to_twist(contact.velocity, contact.spin),
            grip=to_pose(contact.grip, contact.grip_rotation),
        )
        for index, (ball, own) in enumerate(plan)
        for contact in own
    ]
    contacts.sort(key=lambda contact: nanoseconds(contact.time))
    balls = [msg.Ball(**asdict(ball)) for ball, _ in plan]
    return msg.ContactPlan(header=to_header(origin, now), number=number, balls=balls, contacts=contacts)


def decode_plan(message: msg.ContactPlan) -> Plan:
    """Times are seconds after the message's stamp. A ball may have no contacts."""
    origin = nanoseconds(message.header.stamp)
    if not all(0 < ball.radius < 2 and 0 <= ball.restitution < 1 for ball in message.balls):
        raise BadMessageError("a ball needs a radius above 0 and a restitution below 1")
    contacts: list[list[Contact]] = [[] for _ in message.balls]
    for contact in sorted(message.contacts, key=lambda contact: nanoseconds(contact.time)):
        if contact.kind not in list(Kind):
            raise BadMessageError("a contact is of no known kind")
        known = contact.joint in INDEX or (contact.joint in ("", FLOOR) and contact.kind != Kind.CATCH)
        if contact.ball >= len(contacts) or not known:
            raise BadMessageError("a contact names a ball or joint that does not exist")
        fields = (contact.pose.position, contact.pose.orientation, contact.twist.linear, contact.twist.angular)
        rest = (contact.normal, contact.limb_velocity, contact.grip.position, contact.grip.orientation)
        time = (nanoseconds(contact.time) - origin) / 1e9
        contacts[contact.ball].append(Contact(Kind(contact.kind), time, contact.joint, *map(to_array, fields + rest)))
    return [(Ball(b.kind, b.radius, b.mass, b.restitution), own) for b, own in zip(message.balls, contacts)]

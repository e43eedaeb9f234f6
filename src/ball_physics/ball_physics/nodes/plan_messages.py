"""A plan of contacts as a ContactPlan and its BallHolders, and back."""

from dataclasses import asdict

from ball_msgs import msg

from ball_motion.skeleton import INDEX
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.plan import Plan
from ball_ros.convert import filled, filled_pose, filled_twist, nanoseconds, to_array, to_header, to_stamp
from ball_ros.errors import BadMessageError


def encode_plan(plan: Plan, number: int, origin: int, now: float) -> msg.ContactPlan:
    """Make the message of a plan whose times are seconds after `origin` nanoseconds."""
    contacts = [_encode_contact(contact, index, ball, origin) for index, ball, contact in _in_time_order(plan)]
    balls = [msg.Ball(**asdict(ball)) for ball, _ in plan]
    return msg.ContactPlan(header=to_header(origin, now), number=number, balls=balls, contacts=contacts)


def encode_holders(plan: Plan, message: msg.ContactPlan) -> msg.BallHolders:
    """Say whose joint each contact of the plan's message names."""
    players = [contact.who for _, _, contact in _in_time_order(plan)]
    return msg.BallHolders(header=message.header, number=message.number, players=players)


def belong_together(message: msg.ContactPlan, holders: msg.BallHolders) -> bool:
    """The stamp counts too, since an animator that is started again numbers its plans anew."""
    return holders.number == message.number and holders.header.stamp == message.header.stamp


def decode_plan(message: msg.ContactPlan, holders: msg.BallHolders | None = None) -> Plan:
    """Read a plan, with its times in seconds after the message's stamp. A ball may have no contacts.

    The `holders` give each contact its `who`, if they belong to this plan.
    """
    origin = nanoseconds(message.header.stamp)
    if not all(0 < ball.radius < 2 and 0 <= ball.restitution < 1 for ball in message.balls):
        raise BadMessageError("a ball needs a radius above 0 and a restitution below 1")
    players = holders.players if holders and belong_together(message, holders) else [""] * len(message.contacts)
    if len(players) != len(message.contacts):
        raise BadMessageError("its ball_holders must name a player, or none, for each contact")
    contacts: list[list[Contact]] = [[] for _ in message.balls]
    for contact, who in sorted(zip(message.contacts, players), key=lambda pair: nanoseconds(pair[0].time)):
        if contact.kind not in list(Kind):
            raise BadMessageError("a contact is of no known kind")
        # Only a joint can carry a ball. Any other contact may be with the floor or a prop.
        if contact.ball >= len(contacts) or (contact.kind == Kind.CATCH and contact.joint not in INDEX):
            raise BadMessageError("a contact names a ball or joint that does not exist")
        contacts[contact.ball].append(_decode_contact(contact, origin, who))
    balls = [Ball(ball.kind, ball.radius, ball.mass, ball.restitution) for ball in message.balls]
    return list(zip(balls, contacts))


def _in_time_order(plan: Plan) -> list[tuple[int, Ball, Contact]]:
    """Every contact, with its ball's number and kind."""
    contacts = [(index, ball, contact) for index, (ball, own) in enumerate(plan) for contact in own]
    return sorted(contacts, key=lambda entry: round(entry[2].time * 1e9))


def _encode_contact(contact: Contact, index: int, ball: Ball, origin: int) -> msg.Contact:
    message = msg.Contact(kind=int(contact.kind), ball=index, time=to_stamp(origin, contact.time), joint=contact.joint)
    filled(message.point, contact.centre - contact.normal * ball.radius)
    filled(message.normal, contact.normal)
    filled(message.limb_velocity, contact.limb_velocity)
    filled_pose(message.pose, contact.centre, contact.rotation)
    filled_twist(message.twist, contact.velocity, contact.spin)
    filled_pose(message.grip, contact.grip, contact.grip_rotation)
    return message


def _decode_contact(contact: msg.Contact, origin: int, who: str) -> Contact:
    return Contact(
        kind=Kind(contact.kind),
        time=(nanoseconds(contact.time) - origin) / 1e9,
        joint=contact.joint,
        centre=to_array(contact.pose.position),
        rotation=to_array(contact.pose.orientation),
        velocity=to_array(contact.twist.linear),
        spin=to_array(contact.twist.angular),
        normal=to_array(contact.normal),
        limb_velocity=to_array(contact.limb_velocity),
        grip=to_array(contact.grip.position),
        grip_rotation=to_array(contact.grip.orientation),
        who=who,
    )

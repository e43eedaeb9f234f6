"""URDFs of made-up robots. Each is laid out standing, and then given any link frames, names and zero pose."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

X, Y, Z = np.eye(3)


@dataclass
class MadeLimb:
    joints: list[str]
    middle: str
    end: str
    straight: float
    bend: float


class Maker:
    """`disorder` is the most radians by which a joint's zero is off the standing pose. With 0, frames are plain too."""

    def __init__(self, seed=0, disorder=0.0):
        self.random = np.random.default_rng(seed)
        self.disorder = disorder
        self.parts = []
        self.root = self.name()
        self.standing = {self.root: np.eye(4)}
        self.yaw = self.random.uniform(-np.pi, np.pi) if disorder else 0.0
        self.standing[self.root][:3, :3] = Rotation.from_rotvec(Z * -self.yaw).as_matrix()
        self.parts.append(f'<link name="{self.root}">{self.ball(self.root, 0.1 * Z, 0.1)}</link>')

    @property
    def forward(self):
        """In the root link's frame."""
        return self.standing[self.root][0, :3]

    def name(self):
        return "".join(self.random.choice(list("abcdxyz"), size=10))

    def ball(self, link, centre, radius):
        x, y, z, _ = np.linalg.solve(self.standing[link], [*centre, 1])
        return f'<visual><origin xyz="{x} {y} {z}"/><geometry><sphere radius="{radius}"/></geometry></visual>'

    def joint(self, parent, position, axis, limits, *, kind="revolute", balls=(), fixed_zero=False):
        """Return the joint's name, its link, its angle when standing, and the sign of its axis."""
        name, link = self.name(), self.name()
        sign = self.random.choice([-1, 1]) if self.disorder else 1
        offset = 0.0 if fixed_zero else np.clip(self.random.uniform(-self.disorder, self.disorder), *limits)
        frame = np.eye(4)
        frame[:3, :3] = (
            Rotation.random(random_state=self.random) if self.disorder else Rotation.identity()
        ).as_matrix()
        frame[:3, 3] = position
        self.standing[link] = frame
        local_axis = frame[:3, :3].T @ axis
        origin = np.linalg.solve(self.standing[parent], frame)
        turn = Rotation.from_matrix(origin[:3, :3]) * Rotation.from_rotvec(local_axis * offset)
        low, high = sorted(sign * (np.array(limits) - offset))
        shapes = "".join(self.ball(link, centre, 0.03) for centre in balls)
        self.parts += [
            f'<link name="{link}">{shapes}</link>',
            f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{link}"/>'
            f'<origin xyz="{words(origin[:3, 3])}" rpy="{words(turn.as_euler("xyz"))}"/>'
            f'<axis xyz="{words(sign * local_axis)}"/>'
            f'<limit lower="{low}" upper="{high}" effort="50" velocity="12"/></joint>',
        ]
        return name, link, -sign * offset, sign

    def limb(self, parent, start, axes, *, upper, lower, flexion, limits, tip, gap=0.0, along=-Z):
        """`axes` are those before the elbow or knee, and those after. It flexes about `flexion`."""
        before, after = axes
        middle = start + along * upper
        end = middle + along * lower
        rows = [(start + along * gap * index, axis, (-2.5, 2.5)) for index, axis in enumerate(before)]
        rows += [(middle, flexion, limits)] + [(end, axis, (-1.0, 1.0)) for axis in after]
        joints = []
        for index, (position, axis, joint_limits) in enumerate(rows):
            balls = [end + offset for offset in tip] if index == len(rows) - 1 else []
            name, parent, standing, sign = self.joint(parent, position, axis, joint_limits, balls=balls)
            joints.append(name)
            if index == len(before):
                found = name, standing, sign
        return MadeLimb(joints, found[0], parent, *found[1:])

    def axes(self, count):
        """Two or three axes for a shoulder or hip, in any order and tilted, and the rest for a wrist or ankle."""
        before = 3 if count in (4, 7) else self.random.choice([2, 3])
        tilt = Rotation.from_rotvec(self.random.uniform(-0.25, 0.25, 3) * bool(self.disorder))
        order = self.random.permutation(3) if self.disorder else [1, 0, 2]
        return list(tilt.apply(np.eye(3)[order][:before])), list(np.eye(3)[order][: count - before - 1])

    def pair(self, parent, start, count, **options):
        before, after = self.axes(count)
        limbs = []
        for mirror in (np.array([1, 1, 1]), np.array([1, -1, 1])):
            axes = [axis * mirror for axis in before], after
            limbs.append(self.limb(parent, start * mirror, axes, **options))
        return limbs

    def legs(self, count=6, *, length=0.4, knee=(0.0, 2.3), gap=0.0):
        foot = [0.14 * X - 0.03 * Z, -0.04 * X - 0.03 * Z] if count > 4 else [0 * X]
        options = {"upper": length, "lower": length, "flexion": Y, "limits": knee, "tip": foot, "gap": gap}
        return self.pair(self.root, 0.09 * Y, count, **options)

    def arms(self, parent, count=7, *, length=0.28, elbow=(0.0, 2.4), gap=0.0):
        options = {"upper": length, "lower": length, "flexion": -Y, "limits": elbow, "tip": [-0.06 * Z], "gap": gap}
        return self.pair(parent, 0.2 * Y + 0.45 * Z, count, **options)

    def chain(self, parent, start, axes, step=0.02 * Z, limits=(-0.5, 0.5)):
        """A waist, a neck or a finger."""
        for index, axis in enumerate(axes):
            _, parent, _, _ = self.joint(parent, start + step * index, axis, limits, fixed_zero=True)
        return parent

    def text(self):
        return f'<robot name="made">{"".join(self.random.permutation(self.parts))}</robot>'


def words(numbers):
    return " ".join(map(str, np.asarray(numbers).tolist()))

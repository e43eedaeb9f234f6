"""The avatar's whole body on a humanoid."""

import numpy as np

from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, TOE_HEIGHT, both
from ball_motion.take import Take
from ball_robots.anatomy import Anatomy, Limb, Tree
from ball_robots.footprints import Footprint
from ball_robots.robot_file import Overrides
from ball_robots.solver import Site, Solver, approach, turn_errors

# Weights are a metre's and a radian's. The planted foot comes first, and the pelvis gives way to it.
PLACE_WEIGHTS = {"pelvis": 4.0, "toe": 22.0, "knee": 1.5, "hand": 9.0, "elbow": 2.0}
TURN_WEIGHTS = {"pelvis": 2.5, "chest": 2.5, "head": 0.5, "toe": 1.2, "hand": 0.5}
PLANTED_WEIGHT = 150.0
LEAST_BEND = 0.12
"""Radians. A straight knee or elbow cannot tell which way to bend, and snaps."""
CROUCH = 0.975
NEAR = 0.06


class Humanoid:
    """Sites have the names of the avatar's joints, and their axes when the robot stands as the avatar does at rest.

    Legs are scaled about the origin, so that steps stay steps; each arm is scaled about its own shoulder.
    """

    def __init__(self, tree: Tree, anatomy: Anatomy, overrides: Overrides) -> None:
        self._tree, self._facing, self.sites = tree, anatomy.facing, dict[str, Site]()
        soles = [self._add_leg(side, leg) for side, leg in zip(SIDES, anatomy.legs)]
        self._arm_lengths = [self._add_arm(side, arm) for side, arm in zip(SIDES, anatomy.arms)]
        hips = (self._at("l_hip") + self._at("r_hip")) / 2
        shoulders = (self._at("l_shoulder") + self._at("r_shoulder")) / 2 if anatomy.arms else hips + 0.1 * rot.UP
        self._height = (
            float(rot.norm(self._at("l_hip") - self._at("l_knee")) + rot.norm(self._at("l_knee") - self._at("l_ankle")))
            + soles[0][1]
        )
        self._add("pelvis", anatomy.pelvis, hips)
        self._add("chest", anatomy.chest, shoulders)
        self._add("head", anatomy.head, shoulders + 0.2 * self._height * rot.UP)
        self.index = index = {name: place for place, name in enumerate(self.sites)}
        rest, urdf = tree.zero.copy(), tree.urdf
        for limb in anatomy.legs + anatomy.arms:
            rest[urdf.moving.index(limb.middle)] = limb.straight + 0.5 * limb.bend
        rest[[urdf.names.index(name) for name in overrides.rest]] = list(overrides.rest.values())
        self.solver = solver = Solver(
            urdf, list(self.sites.values()), urdf.with_mimics(rest), floats=True, acceleration=overrides.acceleration
        )
        for limb in anatomy.legs + anatomy.arms:
            if len(column := np.flatnonzero(solver.free == urdf.moving.index(limb.middle))):
                solver.limits[int(limb.bend < 0), column] = limb.straight + LEAST_BEND * limb.bend
        self._soles = [sole for sole, _ in soles]
        self._placed, self._turned = (
            [n for n in index if n.rpartition("_")[2] in table] for table in (PLACE_WEIGHTS, TURN_WEIGHTS)
        )
        self._place_sites, self._turn_sites = (
            np.array([index[name] for name in names]) for names in (self._placed, self._turned)
        )
        self._place_joints, self._turn_joints = (
            np.array([INDEX[name] for name in names]) for names in (self._placed, self._turned)
        )
        self._turn_joints[np.isin(self._turn_joints, feet.TOES)] -= 1  # A robot's foot has no toes that bend.
        self._weights = np.array(
            [PLACE_WEIGHTS[n.rpartition("_")[2]] for n in self._placed]
            + [TURN_WEIGHTS[n.rpartition("_")[2]] for n in self._turned]
        )
        anchors = [
            {"hand": f"{n[0]}_shoulder", "elbow": f"{n[0]}_shoulder", "knee": f"{n[0]}_hip"}.get(n[2:])
            for n in self._placed
        ]
        self._relative = np.array([[anchor is not None] for anchor in anchors], dtype=float)
        self._anchor_sites, self._anchor_joints = (
            np.array([table[a or "pelvis"] for a in anchors]) for table in (index, INDEX)
        )
        self._in_arm = np.array([[name[2:] in ("hand", "elbow")] for name in self._placed])
        self._toes = np.array(
            [[names.index(f"{side}_toe") for side in SIDES] for names in (self._placed, self._turned)]
        )
        self._braking = np.repeat([0.06, 0.5], [len(self._placed), len(self._turned)]) * solver.acceleration.mean()
        self._corners = np.array([place for name, place in index.items() if "corner" in name])
        self._set_guards(float(rot.norm(self._at("l_hip") - hips)), bool(anatomy.arms))
        self.reset()

    def reset(self) -> None:
        self.footprints = [Footprint(sole) for sole in self._soles]
        self._last_feet: Array | None = None
        self._last_targets: Array | None = None
        self.scale = self.arm_scale = 1.0
        self.targets, self.turn_targets = np.zeros((len(self._placed), 3)), np.zeros((len(self._turned), 3, 3))

    def aim(self, pose: Take, seconds: float) -> None:
        """Set the targets from a one-frame take. Those of arms and knees are from their shoulder or hip."""
        skeleton, positions, turns = pose.skeleton, pose.positions(), rot.to_matrix(pose.rotations[0])
        self.scale = self._height / (skeleton.leg_length + skeleton.ankle_height)
        self.arm_scale = sum(self._arm_lengths[:1]) / sum(
            skeleton.length(f"l_{part}") for part in ("elbow", "wrist", "hand")
        )
        joints, heights = positions[0], feet.sole_heights(pose, positions)[0]
        joints[0] = joints[both("hip")].mean(axis=0) * [1, 1, CROUCH]
        ends = joints[feet.ANKLES + feet.TOES]
        speeds = (
            np.zeros(2)
            if self._last_feet is None
            else rot.norm(ends - self._last_feet).reshape(2, 2).min(axis=0) / seconds
        )
        self._last_feet, self.turn_targets = ends, turns[self._turn_joints]
        self.targets = (joints[self._place_joints] - self._relative * joints[self._anchor_joints]) * np.where(
            self._in_arm, self.arm_scale, self.scale
        )
        for side, (footprint, place, turn) in enumerate(zip(self.footprints, *self._toes)):
            ball = self.targets[place] - self.turn_targets[turn, :, 2] * TOE_HEIGHT * self.scale
            self.targets[place], self.turn_targets[turn] = footprint.target(
                seconds, ball, self.turn_targets[turn], heights[side], speeds[side]
            )

    def settle(self) -> None:
        """Take up the targets at once."""
        turn = rot.from_matrix(self.turn_targets[self._turned.index("pelvis")] @ self._facing.T)
        self.solver.reset(np.concatenate([np.zeros(3), turn]))
        self.solver.shift(self.targets[self._placed.index("pelvis")] - self.solver.places[self.index["pelvis"]])
        for _ in range(60):
            self.follow(1.0, limited=False)

    def follow(self, seconds: float, *, limited: bool = True) -> None:
        solver, count = self.solver, len(self._placed)
        linear, angular = solver.jacobians()
        places, planted = solver.places, np.array([footprint.planted for footprint in self.footprints])
        rows = np.concatenate(
            [
                linear[self._place_sites] - self._relative[..., None] * linear[self._anchor_sites],
                angular[self._turn_sites],
            ]
        )
        errors = self.targets - places[self._place_sites] + self._relative * places[self._anchor_sites]
        pace = 0 * errors if self._last_targets is None else self.targets - self._last_targets
        self._last_targets, weights = self.targets, self._weights.copy()
        errors = np.concatenate([errors, turn_errors(self.turn_targets, solver.turns[self._turn_sites])])
        wanted = approach(errors, np.concatenate([pace, 0 * errors[count:]]), seconds, self._braking)
        for side in np.flatnonzero(planted).tolist():
            for row, weight in (
                (self._toes[0, side], PLANTED_WEIGHT),
                (count + self._toes[1, side], PLANTED_WEIGHT / 10),
            ):
                wanted[row], weights[row] = errors[row], weight
        rows, wanted = rows * weights[:, None, None], wanted * weights[:, None]
        solver.step(
            seconds,
            rows.reshape(-1, rows.shape[2]),
            wanted.ravel(),
            *self._guards(linear),
            posture=0.01,
            damping=0.08,
            limited=limited,
        )
        # A step is linear and a robot is not. The base takes up what is left, so that no foot slides or sinks.
        left = (self.targets[self._toes[0]] - solver.places[self._place_sites[self._toes[0]]])[planted]
        shift = left.mean(axis=0) if len(left) and abs(left).max() < 0.01 else np.zeros(3)
        shift[2] = max(shift[2], -solver.places[self._corners, 2].min())
        solver.shift(shift)

    def place_of(self, joint: str) -> tuple[Array, float] | None:
        """Where the robot has one of the avatar's joints, and the scale there."""
        if joint not in self.index:
            return None
        site = self.index[joint]
        lift = self.solver.turns[site, :, 2] * TOE_HEIGHT * self.scale * joint.endswith("toe")
        return self.solver.places[site] + lift, self.arm_scale if joint.endswith("hand") else self.scale

    def hand_errors(self) -> Array:
        """Metres from each hand to its scaled target."""
        reached = self.solver.places[self._place_sites] - self.solver.places[self._anchor_sites]
        return rot.norm(reached - self.targets)[[name.endswith("hand") for name in self._placed]]

    def clearances(self) -> tuple[Array, Array, Array]:
        """Of each guarded point from its capsule: the gap, the way out, and how far along the capsule it is."""
        point, start, end = self.solver.places[self._pairs]
        along, offset = end - start, point - start
        share = (rot.dot(offset, along) / (rot.dot(along, along) + 1e-12)).clip(0, 1)
        away = offset - along * share[:, None]
        distances = rot.norm(away)
        return distances - self._room, away / (distances[:, None] + 1e-9), share

    def _guards(self, linear: Array) -> tuple[Array, Array]:
        gaps, away, share = self.clearances()
        near, heights = np.flatnonzero(gaps < NEAR), self.solver.places[self._corners, 2]
        point, start, end = linear[self._pairs[:, near]]
        parting = (away[near, None] @ (point - start - (end - start) * share[near, None, None]))[:, 0]
        low = heights < NEAR
        return np.concatenate([parting, linear[self._corners[low], 2]]), np.concatenate(
            [-0.5 * gaps[near], -heights[low] - 0.001]
        )

    def _set_guards(self, half_hips: float, has_arms: bool) -> None:
        """Capsules are sized from the robot's proportions."""
        thigh = min(0.07 * self._height, 0.8 * half_hips)
        rows = []
        for side, other in ("lr", "rl"):
            leg = [
                (f"{other}_hip", f"{other}_knee"),
                (f"{other}_knee", f"{other}_ankle"),
                (f"{other}_ankle", f"{other}_toe"),
            ]
            rows += [
                (f"{side}_{part}", *bone, 1.6 * thigh) for part in ("knee", "shin", "ankle", "toe") for bone in leg
            ]
            if has_arms:
                trunk, arm = 0.62 * float(rot.norm(self._at("l_shoulder") - self._at("chest"))), 0.045 * self._height
                solids = [
                    ("pelvis", "chest", trunk),
                    ("chest", "head", 0.7 * trunk),
                    (f"{other}_elbow", f"{other}_hand", arm),
                ]
                solids += [(f"{own}_hip", f"{own}_knee", thigh) for own in SIDES]
                rows += [
                    (f"{side}_{part}", a, b, radius + arm)
                    for part in ("elbow", "forearm", "hand")
                    for a, b, radius in solids
                ]
        self._pairs = np.array([[self.index[name] for name in row[:3]] for row in rows]).T
        self._room = np.array([row[3] for row in rows])

    def _add(self, name: str, link: str, place: Array, axes: Array | None = None) -> None:
        transform = np.eye(4)
        transform[:3, :3], transform[:3, 3] = self._facing if axes is None else axes, place
        self.sites[name] = Site(link, np.linalg.inv(self._tree.poses[link]) @ transform)

    def _at(self, name: str) -> Array:
        return (self._tree.poses[self.sites[name].link] @ self.sites[name].transform)[:3, 3]

    def _add_leg(self, side: str, leg: Limb) -> tuple[Array, float]:
        """Gives the sole's corners about the ball of the foot, and the ankle's height."""
        tree, end = self._tree, leg.end
        knee, ankle = tree.place(leg.middle.child), tree.place(leg.joints[-1].child)
        hip = np.array([tree.place(joint.child) for joint in leg.joints[:3] if joint is not leg.middle])
        top = np.append(hip[min(1, len(hip) - 1), :2], hip[:2, 2].mean())
        links = tree.fixed_to(leg.joints[-1].child)
        points = [v.mesh().apply_transform(tree.poses[v.link]).vertices for v in tree.urdf.visuals if v.link in links]
        size = float(rot.norm(knee - ankle))
        local = (
            (np.concatenate(points) - ankle) @ self._facing
            if points
            else size * np.array([[-0.15, -0.1, -0.2], [0.4, 0.1, -0.2]])
        )
        stated = [tree.place(link)[2] - ankle[2] for link in links if "sole" in link.lower()]
        if stated and abs(stated[0] - local[:, 2].min()) > 0.01:  # Meshes are not always the right way up.
            local = np.array([[-0.15 * size, -0.1 * size, stated[0]], [0.4 * size, 0.1 * size, stated[0]]])
        floor = local[:, 2].min()
        (back, right, _), (front, left, _) = (
            extreme(local[local[:, 2] < floor + 0.03 * size], axis=0) for extreme in (np.min, np.max)
        )
        ball = np.array([back + 0.8 * (front - back), (left + right) / 2, floor])
        sole = np.array([(x, y, floor) for x in (back, front) for y in (left, right)]) - ball
        self._add(f"{side}_hip", leg.joints[0].parent, top)
        self._add(f"{side}_knee", leg.middle.child, knee)
        self._add(f"{side}_shin", leg.middle.child, (knee + ankle) / 2)
        self._add(f"{side}_ankle", end, ankle)
        self._add(f"{side}_toe", end, ankle + self._facing @ ball)
        for number, corner in enumerate(sole):
            self._add(f"{side}_corner{number}", end, ankle + self._facing @ (ball + corner))
        return sole, -floor

    def _add_arm(self, side: str, arm: Limb) -> float:
        """Gives its length."""
        tree = self._tree
        shoulder, elbow, wrist = (tree.place(link) for link in (arm.joints[1].child, arm.middle.child, arm.end))
        if rot.norm(wrist - elbow) < 0.3 * rot.norm(elbow - shoulder):  # It has no wrist: take the forearm's own reach.
            beyond = max(
                (tree.place(link) for link in tree.fixed_to(arm.end)), key=lambda place: float(rot.norm(place - elbow))
            )
            wrist = beyond if rot.norm(beyond - elbow) > 0.02 else elbow + (elbow - shoulder)
        along = rot.unit(wrist - elbow)
        palm = wrist + along * 0.3 * (rot.norm(wrist - elbow) + rot.norm(elbow - shoulder)) * 0.75
        self._add(f"{side}_shoulder", arm.joints[0].child, shoulder)
        self._add(f"{side}_elbow", arm.middle.child, elbow)
        self._add(f"{side}_forearm", arm.middle.child, (elbow + palm) / 2)
        self._add(
            f"{side}_hand", arm.end, palm, rot.to_matrix(rot.from_axes(z=-along, y=-arm.bend * tree.axis(arm.middle)))
        )
        return float(rot.norm(elbow - shoulder) + rot.norm(palm - elbow))

"""The body that PyBullet holds is the one that the URDF describes."""

from xml.etree import ElementTree as xml

import numpy as np
import pytest

from ball_motion import Skeleton, read_take
from ball_physics import anatomy
from ball_physics.articulated import ArticulatedBody
from lengths import length


def numbers(element, *keys):
    return [float(word) for key in keys for word in element.get(key).split()]


def assert_loads_as_written(skeleton, kilograms):
    body = ArticulatedBody(skeleton, kilograms)
    world, robot = body._world, xml.fromstring(anatomy.urdf(skeleton, kilograms))
    joints = [world.getJointInfo(body._id, index) for index in range(world.getNumJoints(body._id))]
    links = {"pelvis": -1} | {joint[12].decode(): joint[0] for joint in joints}
    states = {name: world.getLinkState(body._id, index) for name, index in links.items() if index >= 0}
    origins = {"pelvis": np.zeros(3)} | {name: np.array(state[4]) for name, state in states.items()}
    written, loaded, total = [], [], 0.0
    for link in robot.findall("link"):
        index = links[link.get("name")]
        mass, _, inertia, centre, *_ = world.getDynamicsInfo(body._id, index)
        total += mass
        loaded += [mass, *inertia, *centre]
        written += numbers(link.find("inertial/mass"), "value")
        written += numbers(link.find("inertial/inertia"), "ixx", "iyy", "izz")
        written += numbers(link.find("inertial/origin"), "xyz")
        for collision, shape in zip(
            link.findall("collision"), world.getCollisionShapeData(body._id, index), strict=True
        ):
            geometry = collision.find("geometry")[0]
            size = numbers(geometry, "size") if geometry.tag == "box" else numbers(geometry, "length", "radius")
            written += [*size, *numbers(collision.find("origin"), "xyz")]
            loaded += [*shape[3][: len(size)], *np.add(shape[5], centre)]
    for joint in robot.findall("joint"):
        parent, child = joint.find("parent").get("link"), joint.find("child").get("link")
        info = joints[links[child]]
        loaded += [*info[8:10], *info[13], *(origins[child] - origins[parent])]
        written += numbers(joint.find("limit"), "lower", "upper")
        written += numbers(joint.find("axis"), "xyz") + numbers(joint.find("origin"), "xyz")
    np.testing.assert_allclose(loaded, written, atol=1e-6, err_msg=f"{kilograms} kg")
    assert total == pytest.approx(kilograms, abs=1e-4)


def test_masses_of_every_length_in_digits_load_as_written():
    for kilograms in (10, 65.1, 71, 99.999, *range(20, 301, 10)):
        assert_loads_as_written(Skeleton.standard(), kilograms)


@pytest.mark.long_run
def test_recorded_skeletons_load_as_written(data):
    files = [file for suffix in ("bvh", "amc", "glb") for file in data.glob(f"*/*.{suffix}")]
    assert len(files) > 100
    stride = length(sample=5, full=1)
    for file in sorted(files)[::stride]:
        assert_loads_as_written(read_take(file).skeleton, anatomy.USUAL_KG)

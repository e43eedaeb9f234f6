"""Left alone, the walking avatar keeps to its area."""

from functools import cache

import pytest

from ball_motion import rotations as rot
from ball_synthesis.graph.loading import load_graph
from ball_synthesis.graph.play import play_moves
from ball_synthesis.graph.walker import Walker

STRIDE = 1.0
"""Metres. The avatar turns back at the edge, and may be one stride over it by then."""
graph = cache(lambda: load_graph("walk"))
TOO_WIDE = pytest.mark.xfail(strict=True, reason="a run turns too widely for the area")


@pytest.mark.parametrize("gait", ["walk", "backward", pytest.param("run", marks=TOO_WIDE)])
def test_the_avatar_goes_to_the_edge_of_its_area_and_turns_back(gait):
    area = Walker(graph()).area
    distances = rot.norm(play_moves(graph(), 40, [gait], spar=False).take.root[:, :2])
    assert area - STRIDE < distances.max() < area + STRIDE
    assert distances[distances.argmax() :].min() < area / 2

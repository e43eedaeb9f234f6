import contextlib

import pytest

from released_surface import live_surface, record_short_run, released


@pytest.mark.parametrize("scene", sorted(released("graphs")))
def test_a_scene_keeps_its_released_topics_and_services(graph, scene):
    def missing():
        return set(released("graphs")[scene]) - set(live_surface(graph.node))

    arguments = [f"bag:={record_short_run(graph)}", "loop:=true"] if scene == "replay" else []
    graph.launch(scene, *arguments)
    with contextlib.suppress(AssertionError):  # The assertion below says what was waited for in vain.
        graph.until(lambda: not missing())
    assert not missing(), graph.output
    graph.ends_cleanly()

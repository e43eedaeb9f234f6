import pytest

from ball_sensors.pad_input import Turns, read_samples

FINGER = {"id": 100, "joint": "head", "origin": [0, 0, 1], "direction": [1, 0, 0], "pinned": False}


def sent(*milliseconds, fingers=(FINGER,)):
    return read_samples([{"time": time, "fingers": list(fingers)} for time in milliseconds])


def test_samples_that_a_stalled_network_brings_at_once_keep_their_spacing():
    turns = Turns()
    taken = turns.take("a", sent(0), 50.0) + turns.take("a", sent(20), 50.2) + turns.take("a", sent(100, 210), 50.21)
    assert [time for time, _ in taken] == pytest.approx([50, 50.02, 50.1, 50.21])


def test_what_was_drawn_before_an_outage_is_dropped():
    assert len(Turns().take("a", sent(0, 20, 9000), 50.0)) == 1


def test_the_avatar_is_free_once_its_page_lets_go_or_falls_silent():
    turns = Turns()
    assert not turns.take("watcher", sent(0, fingers=()), 1.0)
    assert turns.take("a", sent(0), 1.0)
    assert not turns.take("b", sent(0), 1.5)
    assert turns.take("b", sent(1000), 2.5)
    assert turns.is_anothers("a", 2.5)
    assert turns.take("b", sent(1100, fingers=()), 2.6)
    assert not turns.is_anothers("a", 2.6)


@pytest.mark.parametrize(
    ("time", "finger"),
    [(float("nan"), FINGER), (0, {**FINGER, "joint": "tail"}), (0, {**FINGER, "origin": [0, float("inf"), 0]})],
)
def test_a_bad_sample_is_refused(time, finger):
    with pytest.raises(ValueError, match=r"times|tuple|finite"):
        sent(time, fingers=[finger])

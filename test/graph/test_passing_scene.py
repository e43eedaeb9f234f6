import pytest
from ball_msgs.msg import AnimatorState, BallStates, Tally
from std_msgs.msg import String

from ball_ros import qos


@pytest.mark.realtime
def test_a_persons_hands_pass_with_the_partner_who_can_be_asked_for_a_count(graph):
    tallies = graph.record(Tally, "tally", qos.LATCHED)
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    frames = graph.record(BallStates, "ball_states", qos.NEWEST)
    graph.launch("passing", "sensor:=demo")

    def changes_of_hands():
        """The most times that one ball has gone from one juggler to the other."""
        touches = [[frame.balls[number].contact for frame in frames if len(frame.balls) == 6] for number in range(6)]
        sides = [[name.startswith("partner/") for name in own if name.endswith("_hand")] for own in touches]
        return max(sum(before != after for before, after in zip(own, own[1:])) for own in sides)

    graph.until(lambda: tallies and tallies[-1].catches >= 4 and states[-1].clip == "direct")
    graph.publisher(String, "partner/command").publish(String(data="two count"))
    graph.until(lambda: states[-1].move == "2_count")
    graph.until(lambda: changes_of_hands() >= 2)
    graph.ends_cleanly()

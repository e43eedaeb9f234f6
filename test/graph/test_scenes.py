import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, ClipSelection, ContactPlan, Move
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseArray
from rcl_interfaces.srv import DescribeParameters, ListParameters
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import InteractiveMarkerFeedback, MarkerArray
from visualization_msgs.srv import GetInteractiveMarkers

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.skeleton import JOINTS
from ball_ros import qos
from ball_ros.convert import PoseCodec, to_array, to_stamp
from live import call, stamp_of

NODES = {"animator", "selector", "ball", "avatar_publisher", "markers"}


@pytest.mark.parametrize("scene", ["juggle", "dribble"])
def test_every_topic_tells_the_same_story(graph, scene):
    poses, balls = graph.record(AvatarPose, "pose"), graph.record(BallStates, "ball_states")
    others = [
        graph.record(*t) for t in [(JointState, "joint_states"), (PoseArray, "ball_poses"), (ClipSelection, "clip")]
    ]
    others.append(graph.record(DiagnosticArray, "/diagnostics"))
    frames, markers = graph.record(TFMessage, "/tf"), graph.record(MarkerArray, "markers", qos.NEWEST)
    graph.launch(scene)
    graph.until(lambda: min(len(balls), len(poses), len(frames) // 2) > 200 and markers and all(others))
    late = [graph.record(*t, qos.LATCHED) for t in [(String, "robot_description"), (ContactPlan, "contacts")]]
    graph.until(lambda: all(late))
    assert sum(line.startswith("ball_ros ") for line in graph.processes().values()) >= len(NODES)
    graph.ends_cleanly()

    by_stamp = {stamp_of(pose): PoseCodec().decode(pose) for pose in poses}
    pairs = [(by_stamp[stamp_of(states)], states.balls[0]) for states in balls if stamp_of(states) in by_stamp]
    assert len(pairs) > 100
    assert any(state.contact for _, state in pairs)
    for pose, state in pairs:
        body = body_of(pose.skeleton)
        assert body.gaps(body.axes(pose)[0], to_array(state.pose.position))[0].min() > state.ball.radius - 0.015

    tree = next(m.transforms for m in frames if len(m.transforms) > 1 and stamp_of(m.transforms[0]) in by_stamp)
    placed = {"world": (np.zeros(3), rot.IDENTITY)}
    for frame in tree:
        (at, turn), step = placed[frame.header.frame_id], frame.transform
        placed[frame.child_frame_id] = (
            at + rot.rotate(turn, to_array(step.translation)),
            rot.multiply(turn, to_array(step.rotation)),
        )
    expected = by_stamp[stamp_of(tree[0])].positions()[0]
    np.testing.assert_allclose([placed[f"avatar/{joint}"][0] for joint in JOINTS], expected, atol=1e-6)

    shown = markers[-1].markers
    assert {marker.ns for marker in shown} >= {"body", "ball", "trail", "arc", "moves"}
    (label,) = (marker for marker in shown if marker.ns == "moves")
    assert 0 < label.scale.x < label.scale.z  # RViz 2 takes scale.x for the width of a space.
    assert {marker.header.frame_id for marker in shown} <= {*placed, "avatar/ball0"}


def test_commands_play_in_order_and_bad_ones_warn_once(graph):
    clips, states = graph.record(ClipSelection, "clip"), graph.record(AnimatorState, "animator_state", qos.LATCHED)
    graph.launch("dribble", "sensor:=none")
    commands, moves = graph.publisher(String, "command"), graph.publisher(Move, "move", qos.INPUT)
    moves.publish(Move(name="crossover", power=float("nan")))
    wanted = ["left_behind_back", "left_crossover", "right_between_legs"]
    for name in ["cartwheel", "cartwheel", *wanted]:
        commands.publish(String(data=name))
    graph.until(lambda: any(c.request == wanted[-1] and states[-1].number >= c.number for c in clips))
    graph.ends_cleanly()
    played = {state.number: state.clip for state in states}
    assert [clip.move for clip in clips if clip.request and played.get(clip.number) == clip.clip] == wanted
    assert any(clip.link for clip in clips)
    assert graph.output.count("unknown move 'cartwheel'; use one of: left_behind_back") == 1
    assert "power" in graph.output


def test_rviz_menu_asks_for_a_move_and_parameters_are_described(graph):
    clips = graph.record(ClipSelection, "clip")
    graph.launch("juggle", "sensor:=none")
    feedback = graph.publisher(InteractiveMarkerFeedback, "menu/feedback")
    (menu,) = graph.until(lambda: call(graph, GetInteractiveMarkers, "menu/get_interactive_markers").markers)
    entry = next(entry for entry in menu.menu_entries if entry.title == "left_heel")
    feedback.publish(
        InteractiveMarkerFeedback(event_type=InteractiveMarkerFeedback.MENU_SELECT, menu_entry_id=entry.id)
    )
    graph.until(lambda: any(clip.request == clip.move == "left_heel" for clip in clips))
    names = set(call(graph, ListParameters, "animator/list_parameters").result.names)
    ours = sorted(names - {"use_sim_time", "start_type_description_service"})
    described = {
        d.name: d for d in call(graph, DescribeParameters, "animator/describe_parameters", names=ours).descriptors
    }
    assert all(descriptor.description for descriptor in described.values())
    assert described["rate"].floating_point_range[0].to_value == 1000


@pytest.mark.realtime
def test_duration_ends_a_second_avatar_with_status_zero(graph):
    frames = graph.record(TFMessage, "/tf")
    poses = graph.record(AvatarPose, "/team/two/pose")
    graph.launch("juggle", "namespace:=team/two", "duration:=4", "rate:=30")
    graph.ends_cleanly(stop=None)
    assert np.median(np.diff([stamp_of(pose) for pose in poses])) == pytest.approx(1e9 / 30, rel=0.2)
    assert all(frame.child_frame_id.startswith("team/two/") for message in frames for frame in message.transforms)


@pytest.mark.realtime
def test_simulated_time_drives_the_pose_and_a_jump_back_starts_again(graph):
    poses, states = graph.record(AvatarPose, "pose"), graph.record(AnimatorState, "animator_state", qos.LATCHED)
    graph.launch("juggle", "use_sim_time:=true")
    clock = graph.publisher(Clock, "/clock")
    graph.until(lambda: graph.node.count_publishers("pose"))
    graph.wait(1)
    for start in (100, 50):
        for step in range(200):
            clock.publish(Clock(clock=to_stamp(start * 10**9, step / 60)))
            graph.wait(0.005)
        graph.until(lambda start=start: poses and start + 3 < stamp_of(poses[-1]) / 1e9 < start + 4)
        assert 1 <= states[-1].number <= 7  # Two touches a second; with no new start, the count would go on to 10.
    assert "pushed" not in {state.move for state in states}  # The jump cuts one of the demo's gestures in two.
    graph.ends_cleanly()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("delay", [0.0, 0.3, 0.9, 1.6])
def test_a_stop_during_start_up_is_clean(graph, stop, delay):
    graph.launch("juggle", "viewer:=web")
    graph.until(lambda: len(graph.processes()) > 1)
    time.sleep(delay)
    graph.ends_cleanly(stop)


def test_a_killed_launcher_leaves_no_process(graph):
    poses = graph.record(AvatarPose, "pose")
    launcher = graph.launch("juggle")
    graph.until(lambda: poses)
    launcher.kill()
    graph.until(lambda: not graph.processes())
    assert "Traceback" not in graph.output


def test_a_parameter_file_is_applied_and_checked(graph, tmp_path):
    (tmp_path / "p.yaml").write_text("/**:\n  ros__parameters:\n    area: -4.0\n")
    launcher = graph.launch("juggle", "params_file:=p.yaml")
    graph.until(lambda: launcher.poll() is not None)
    assert launcher.returncode == 2
    assert graph.output.splitlines() == [
        "ball: only this machine can see the scene; network:=lan opens it to your network",
        "animator: the parameter area must be of type float from 1.5 to 100.0, such as 3.0",
    ]


@pytest.mark.parametrize(("scene", "takes"), [("dribble", ["06_10", "06_12"]), ("juggle", ["144_05"])])
def test_real_takes_play_live(graph, data, scene, takes):
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    graph.launch(scene, "motion:=" + ",".join(f"{data}/cmu/{take}.bvh" for take in takes))
    graph.until(lambda: states and states[-1].number >= 4)
    graph.ends_cleanly()
    assert {state.clip.split("/")[0] for state in states} <= set(takes)


def test_offline_commands_never_import_ros(tmp_path):
    script = "import sys; from ball_bringup.cli import run; run(sys.argv[1:]); assert 'rclpy' not in sys.modules"
    subprocess.run(
        [sys.executable, "-c", script, "synth", "juggle", "--seconds", "1", "-o", tmp_path / "a.csv"], check=True
    )
    assert (tmp_path / "a.csv").exists()

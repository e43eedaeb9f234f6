"""The scene `keepup` across processes. Play is judged by simulated time, so a slow machine only takes longer."""

import os
import signal
import time

import numpy as np
import pytest
from ball_msgs.action import Perform
from ball_msgs.msg import AnimatorState, Balance, BallEstimate, BallStates, Gesture, KeepUpState, Outcome, Push
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, PointStamped, Vector3
from rclpy.action import ActionClient
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

import stand_in
from ball_bringup.bags.reading import Bag
from ball_ros import qos
from ball_ros.convert import filled, nanoseconds, to_array, to_stamp
from live import call, stamp_of


def pass_seconds(graph, messages, seconds):
    """Wait while their stamps go on by so much, and give those of that time."""
    graph.until(lambda: messages)
    first = len(messages)
    for second in np.arange(seconds, 0, -1)[::-1]:  # The graph's patience holds for each simulated second.
        end = stamp_of(messages[first - 1]) + second * 1e9
        graph.until(lambda end=end: stamp_of(messages[-1]) >= end)
    return messages[first:]


def rise_of(ball_states):
    heights = [state.balls[0].pose.position.z for state in ball_states]
    return max(heights) - min(heights)


def perform(graph, client, name, power=1.0):
    goal = client.send_goal_async(Perform.Goal(name=name, power=power))
    graph.until(goal.done)
    ending = goal.result().get_result_async()
    graph.until(ending.done)
    return ending.result().result


def test_the_g1_keeps_the_ball_up_through_a_stall_and_a_gesture_raises_it(graph):
    states = graph.record(KeepUpState, "keepup_state", qos.LATCHED)
    balls = graph.record(BallStates, "ball_states")
    balances = graph.record(Balance, "balance")
    graph.launch("keepup", "robot:=g1")
    gestures = graph.publisher(Gesture, "gesture")
    graph.until(lambda: states and states[-1].stage == KeepUpState.PLAYING)
    pass_seconds(graph, balls, 3)
    usual = rise_of(pass_seconds(graph, balls, 1))

    (controller,) = (process for process, line in graph.processes().items() if "ControllerNode" in line)
    os.kill(controller, signal.SIGSTOP)
    graph.wait(1)
    os.kill(controller, signal.SIGCONT)
    gestures.publish(Gesture(label="up", confidence=1.0, power=1.0))
    pass_seconds(graph, balls, 3)
    raised = rise_of(pass_seconds(graph, balls, 1))

    assert raised - usual == pytest.approx(0.1, abs=0.05)
    assert states[-1].height == pytest.approx(0.4)
    assert states[-1].touches >= 12
    assert balances[-1].stage == "active"
    assert len(balances[-1].support) == 4
    assert "dropped" not in graph.output
    assert "fallen" not in graph.output
    graph.ends_cleanly()


def test_an_arm_answers_perform_and_disable_and_its_bag_replays_into_the_tracker(graph):
    states = graph.record(KeepUpState, "keepup_state", qos.LATCHED)
    offers = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    outcomes = graph.record(Outcome, "outcome")
    joints = graph.record(JointState, "joint_states")
    client = ActionClient(graph.node, Perform, "perform")
    graph.launch("keepup", "robot:=ur5", "record:=bag")
    graph.until(lambda: states and states[-1].touches >= 2 and client.server_is_ready())
    assert offers[-1].moves == ["higher", "lower", "left", "right", "stop", "serve"]

    assert perform(graph, client, "lower", power=0.5).played
    assert "use one of: higher" in perform(graph, client, "heel").reason
    pass_seconds(graph, states, 1)
    assert states[-1].height == pytest.approx(0.25)
    assert states[-1].stage == KeepUpState.PLAYING

    assert call(graph, Trigger, "robot/disable").success
    assert "robot/enable" in perform(graph, client, "serve").reason
    pass_seconds(graph, joints, 1)
    assert np.ptp([state.position for state in pass_seconds(graph, joints, 0.5)], axis=0).max() < 0.002
    assert states[-1].stage == KeepUpState.DISABLED
    assert [outcome.status for outcome in outcomes] == ["played", "refused", "refused"]
    assert states[-1].best >= 2
    assert call(graph, Trigger, "reset").success
    graph.until(lambda: (states[-1].touches, states[-1].best) == (0, 0))
    graph.ends_cleanly()
    client.destroy()

    bag = Bag(str(graph.folder / "bag"))
    assert bag.topics["/avatar/robot/joint_trajectory"].msgcount
    true_balls = {stamp_of(state): state.balls for _, _, state in bag.messages("/avatar/ball_states")}
    estimates = graph.record(BallEstimate, "/again/ball_estimate")
    trajectories = graph.record(JointTrajectory, "robot/joint_trajectory")
    tracking = ["use_sim_time:=true", "nodes:=ball_tracker", "namespace:=again"]
    graph.launch("keepup", *tracking, "remap:=measured_ball:=/avatar/measured_ball")
    graph.until(lambda: graph.node.count_publishers("/again/ball_estimate"))
    replay = graph.launch("replay", "bag:=bag")
    graph.until(lambda: replay.poll() is not None)

    errors = [
        np.linalg.norm(to_array(estimate.position) - to_array(ball.pose.position))
        for estimate in estimates
        for ball in true_balls.get(stamp_of(estimate), [])
        if not estimate.is_still
    ]
    assert len(errors) > 50
    assert np.median(errors) < 0.01
    assert not trajectories


def test_an_arms_controller_keeps_the_ball_up_on_a_stand_in_by_the_manuals_recipe(graph):
    lab = stand_in.StandIn(graph)
    states = graph.record(KeepUpState, "keepup_state", qos.LATCHED)
    graph.launch(*stand_in.RECIPE, "use_sim_time:=true")
    lab.run_until(lambda: len(states) > 10)
    assert states[-1].stage == KeepUpState.DISABLED
    assert not lab.trajectories

    enable = graph.node.create_client(Trigger, "robot/enable")
    lab.run_until(enable.service_is_ready)
    answer = enable.call_async(Trigger.Request())
    lab.run_until(answer.done)
    assert answer.result().success
    lab.run_until(lambda: lab.ball)
    for touches in (5, 10, 15):
        lab.run_until(lambda touches=touches: lab.ball.touches == touches or lab.ball.position[2] < 0)
    assert lab.ball.touches == 15
    assert lab.ball.last_rise == pytest.approx(0.3, rel=0.15)
    assert states[-1].drops == 0

    lab.is_driver_up = False
    failure = lab.time
    lab.run_until(lambda: lab.time > failure + 0.7 and "no fresh state comes on joint_states" in graph.output)
    assert abs(lab.arm.speeds(lab.time)).max() < 1e-6
    graph.ends_cleanly()


def test_the_simulator_goes_on_alone_and_takes_what_a_trajectory_controller_takes(graph):
    clocks = graph.record(Clock, "/clock")
    joints = graph.record(JointState, "joint_states")
    began = time.time_ns()
    graph.launch("keepup", "nodes:=simulator")
    trajectories = graph.publisher(JointTrajectory, "robot/joint_trajectory")
    pushes = graph.publisher(Push, "push")
    graph.until(lambda: joints)
    names = joints[-1].name
    start = np.array(joints[-1].position)

    def send(names, positions, velocities=()):
        point = JointTrajectoryPoint(positions=positions, velocities=velocities, time_from_start=Duration(sec=1))
        trajectories.publish(JointTrajectory(joint_names=names, points=[point]))

    goal = start + np.linspace(-0.1, 0.1, len(names))
    send(names[::-1], goal[::-1].tolist())
    send([*names, "panda_finger_joint1"], [*start, 0.0])
    send(names, start.tolist(), [0.1] * len(names))
    send(names, [np.nan] * len(names))
    pushes.publish(Push(joint="chest", impulse=Vector3(x=1.0)))
    for words in ("names panda_finger_joint1", "last point has a velocity", "not finite", "unknown part 'chest'"):
        graph.printed(words)
    pass_seconds(graph, joints, 1.2)
    assert np.array(joints[-1].position) == pytest.approx(goal, abs=0.005)
    assert began < nanoseconds(clocks[-1].clock) < time.time_ns()

    assert call(graph, Trigger, "pause").success
    graph.wait(0.5)
    count = len(clocks)
    graph.wait(0.3)
    assert len(clocks) == count
    assert call(graph, Trigger, "reset").success
    pass_seconds(graph, joints, 0.2)
    assert np.array(joints[-1].position) == pytest.approx(start, abs=0.005)
    graph.ends_cleanly()


def test_the_tracker_says_what_is_wrong_with_a_camera(graph):
    graph.launch("keepup", "simulator:=false", "nodes:=ball_tracker")
    camera = graph.publisher(PointStamped, "measured_ball")
    random = np.random.default_rng(0)

    def send_until(words, frame, seconds_late):
        def send():
            for _ in range(10):
                header = Header(stamp=to_stamp(time.time_ns(), -seconds_late), frame_id=frame)
                camera.publish(PointStamped(header=header, point=filled(Point(), random.normal(0, 0.2, 3))))
                time.sleep(0.005)
            return words in graph.output

        graph.until(send)

    send_until("TF does not join its frame 'nowhere' to 'world'", "nowhere", 100)
    send_until("raise noise:=", "world", 0)
    assert graph.output.count("far from this node's clock") == 1
    graph.ends_cleanly()

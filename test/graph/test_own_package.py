import os

from geometry_msgs.msg import PoseArray

import own_package


def test_a_pip_packages_node_and_sensor_start_in_a_users_scene(graph):
    folders = [str(own_package.install(graph.folder)), os.environ.get("PYTHONPATH", "")]
    graph.environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    balls = graph.record(PoseArray, "ball_poses")
    graph.launch("mine.yaml", "greeting:=ahoy", "sensor:=clicker", "clicks:=3")
    graph.printed("it says ahoy")
    graph.printed("it clicks 3 times")
    graph.until(lambda: balls)
    graph.ends_cleanly()

<?xml version="1.0"?>
<package format="3">
  <name>ball_bringup</name>
  <version>0.1.0</version>
  <description>Scenes, launch files and the ball command.</description>
  <maintainer email="maintainers@users.noreply.ball.example">The ball maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>ball_character</exec_depend>
  <exec_depend>ball_robots</exec_depend>
  <exec_depend>ball_analysis</exec_depend>
  <exec_depend>ball_motion</exec_depend>
  <exec_depend>ball_physics</exec_depend>
  <exec_depend>ball_ros</exec_depend>
  <exec_depend>ball_synthesis</exec_depend>
  <exec_depend>ball_view</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>ball_msgs</exec_depend>
  <exec_depend>ball_sensors</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-setproctitle</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

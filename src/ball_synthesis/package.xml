<?xml version="1.0"?>
<package format="3">
  <name>ball_synthesis</name>
  <version>0.1.0</version>
  <description>Chains clips into endless play, with a ball.</description>
  <maintainer email="maintainers@users.noreply.ball.example">The ball maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>ball_character</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <exec_depend>ball_analysis</exec_depend>
  <exec_depend>ball_motion</exec_depend>
  <exec_depend>ball_msgs</exec_depend>
  <exec_depend>ball_physics</exec_depend>
  <exec_depend>ball_robots</exec_depend>
  <exec_depend>ball_ros</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-numpy</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

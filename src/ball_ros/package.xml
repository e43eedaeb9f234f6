<?xml version="1.0"?>
<package format="3">
  <name>ball_ros</name>
  <version>0.1.0</version>
  <description>What every node shares: start and stop, QoS, parameters and message conversion.</description>
  <maintainer email="maintainers@users.noreply.ball.example">The ball maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>ball_motion</exec_depend>
  <exec_depend>ball_msgs</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>tf_transformations</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-transforms3d</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

<?xml version="1.0"?>
<package format="3">
  <name>ball_sensors</name>
  <version>0.1.0</version>
  <description>Devices and recordings, as standard topics.</description>
  <maintainer email="maintainers@users.noreply.ball.example">The ball maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>ball_character</exec_depend>
  <exec_depend>ball_motion</exec_depend>
  <exec_depend>ball_analysis</exec_depend>
  <exec_depend>ball_msgs</exec_depend>
  <exec_depend>ball_ros</exec_depend>
  <exec_depend>action_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-aiohttp</exec_depend>
  <exec_depend>python3-cryptography</exec_depend>
  <exec_depend>python3-evdev</exec_depend>
  <exec_depend>python3-numpy</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

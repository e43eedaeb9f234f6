<?xml version="1.0"?>
<package format="3">
  <name>ball_character</name>
  <version>0.1.0</version>
  <description>Skills, characters and the world that they share. It knows no ROS, and no skill.</description>
  <maintainer email="maintainers@users.noreply.ball.example">The ball maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>ball_motion</exec_depend>
  <exec_depend>ball_physics</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

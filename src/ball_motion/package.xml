<?xml version="1.0"?>
<package format="3">
  <name>ball_motion</name>
  <version>0.1.0</version>
  <description>Skeleton, rotations, kinematics, takes and their file formats.</description>
  <maintainer email="maintainers@users.noreply.ball.example">The ball maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>python3-bs4</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

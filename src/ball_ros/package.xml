<?xml version="1.0"?>
<package format="3">
  <name>ball_ros</name>
  <version>0.1.0</version>
  <description>What every node shares: start and stop, QoS, parameters and message conversion.</description>
  <maintainer email="maintainers@users.noreply.ball.example">The ball maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>python3-numpy</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

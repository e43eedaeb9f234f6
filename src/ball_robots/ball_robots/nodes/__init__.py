"""ROS nodes. They only convert and forward."""

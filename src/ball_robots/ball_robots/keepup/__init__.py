"""A robot that keeps a ball up by real contact: a simulator, a ball tracker and a controller, with no ROS."""

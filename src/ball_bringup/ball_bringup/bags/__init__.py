"""rosbag2 folders, written and read with no ROS installed."""

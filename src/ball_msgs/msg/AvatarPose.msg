# Every joint of the avatar in header.frame_id. A joint with no rotation has x forward and z up,
# and the avatar then stands with its arms down. Flat arrays keep the message cheap in Python.
std_msgs/Header header

string[] names
float64[] positions     # x, y, z of each joint in turn, m
float64[] orientations  # x, y, z, w of each joint in turn

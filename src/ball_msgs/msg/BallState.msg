Ball ball
geometry_msgs/Pose pose
geometry_msgs/Twist twist  # velocity (m/s) and spin (rad/s), in the header's frame
string contact             # the joint that holds or strikes it, `floor`, or empty in flight

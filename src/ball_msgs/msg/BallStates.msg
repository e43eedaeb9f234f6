# Every ball, with the stamp of the pose that it belongs to.
std_msgs/Header header

BallState[] balls

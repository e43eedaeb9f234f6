# The strings that the puppet hangs on, in the world.
std_msgs/Header header

string[] joints
geometry_msgs/Point[] points        # where each is tied
geometry_msgs/Vector3[] directions  # unit, the way that it pulls
float64[] tensions                  # N, never negative

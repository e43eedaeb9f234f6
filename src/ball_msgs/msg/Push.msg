# A blow to the avatar.
std_msgs/Header header

string joint                   # the body part: one of the avatar's joints
geometry_msgs/Vector3 impulse  # N s, in the world

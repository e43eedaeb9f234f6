# How the body stands up to a push, in the world. Sent with each pose of a response.
std_msgs/Header header

string stage                         # passive, active, step, fall, rise, return or flinch; empty once it is over
geometry_msgs/Point centre_of_mass
geometry_msgs/Point[] support        # the corners of the area that the feet cover
geometry_msgs/Point point            # where the push landed
geometry_msgs/Vector3 impulse        # N s

# A finger on a screen, as a ray from the camera, in the world.
int32 id                         # the same for as long as the finger is down
string joint                     # the body part that it holds
geometry_msgs/Point origin
geometry_msgs/Vector3 direction  # unit. Zero means that the part should be at `origin` itself
bool pinned                      # it holds the part still, and starts no action

# Where the ball tracker takes the ball to be at the stamp, which is ahead of its newest measurement by the delay.
std_msgs/Header header

geometry_msgs/Point position
geometry_msgs/Vector3 velocity  # m/s
bool is_still                   # it is held, or lies somewhere; otherwise it flies
uint32 flight                   # goes up at each bounce, and for each new ball
uint32 samples                  # how many measurements of this flight the estimate rests on

# Where a replay is.
std_msgs/Header header

float64 position  # seconds from the start of the bag
float64 duration
float64 speed
bool paused

# The names that the avatar takes besides the moves in `animator_state`, such as `heel` for either heel.
std_msgs/Header header

string[] names

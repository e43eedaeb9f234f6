# The scene's bindings, with the user's own over them. Sent whenever they change.
std_msgs/Header header

GestureBinding[] bindings

# Every gesture that the recognizer can name. Sent whenever they change.
std_msgs/Header header

GestureShape[] shapes

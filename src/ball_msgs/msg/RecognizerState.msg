# How the recognizer listens. Sent whenever it changes.
std_msgs/Header header

bool hears                                  # samples are coming
bool spots                                  # it finds gestures that are made with no button,
builtin_interfaces/Time button_only_until   # but not before this time, since the button has been used
bool can_learn                              # its model takes lessons
uint32 practised                            # the strokes of the present person's practice

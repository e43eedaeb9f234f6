# A gesture, button, command or move, as the selector hands it to the animator.
# It takes effect at its stamp plus the animator's `delay`.
std_msgs/Header header

string[] names     # the first of these that the avatar knows is played
float64 power 1.0
string source      # the gesture or button that asked, in words; empty for a name that was given outright

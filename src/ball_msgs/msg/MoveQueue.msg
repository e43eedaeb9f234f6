# The requests that wait for a clip, first in line first.
std_msgs/Header header

string[] moves

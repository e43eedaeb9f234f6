# How juggling by hand has gone. In the scene mirror, each touch of the ball counts as a throw and a catch.
std_msgs/Header header

uint32 throws
uint32 catches
uint32 drops
uint32 run   # catches since the last drop
uint32 best  # the longest run

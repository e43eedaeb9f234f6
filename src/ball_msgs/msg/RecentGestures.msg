# The last few gestures before the place where a replay is, oldest first. The stamp is that place.
std_msgs/Header header

Gesture[] gestures
string[] topics  # the topic that each was played on, such as gesture or two/gesture

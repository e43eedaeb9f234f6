# Every hand in view. x is forward for the person, y left and z up, from where the hands rest between throws.
std_msgs/Header header

TrackedHand[] hands

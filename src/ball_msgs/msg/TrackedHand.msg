# One hand, in metres. A point that the device does not give is NaN.
uint8 UNKNOWN=0
uint8 LEFT=1
uint8 RIGHT=2
uint8 side                    # as the device sees it, which may be wrong

int64 id                      # the device's own, which may change
geometry_msgs/Point palm
geometry_msgs/Point wrist
geometry_msgs/Point finger    # the tip of the middle one
geometry_msgs/Point elbow
geometry_msgs/Vector3 normal  # out of the palm; zero if unknown

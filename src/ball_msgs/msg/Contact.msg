# An instant at which a ball's motion changes. Vectors are in the plan's frame.
uint8 SERVE=0    # the ball appears in the air
uint8 STRIKE=1   # a limb hits it
uint8 BOUNCE=2   # the floor does
uint8 CATCH=3    # a limb carries it from now on
uint8 RELEASE=4  # and lets it go
uint8 kind

uint8 ball                            # index into ContactPlan.balls
builtin_interfaces/Time time
string joint                          # the avatar's joint, `floor`, or empty for a serve
geometry_msgs/Point point             # where the two surfaces touch, m
geometry_msgs/Vector3 normal          # unit, from that point to the ball's centre
geometry_msgs/Vector3 limb_velocity   # of the limb at that point, m/s

geometry_msgs/Pose pose               # the ball at that instant
geometry_msgs/Twist twist             # its velocity (m/s) and spin (rad/s) just after
geometry_msgs/Pose grip               # at a catch or release: the ball in the joint's frame

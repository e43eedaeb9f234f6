# The stroke of a finger that performs an action.
string action
string joint                  # the body part on which it starts
geometry_msgs/Vector3[] legs  # its straight pieces in order, in metres along the world's axes

# What a legged robot's motors are to do. Each gives the torque
#   stiffness * (position - its own) + damping * (velocity - its own) + effort.
# The stamp is that of the measurement that this answers. All arrays are as long as `name`.
std_msgs/Header header

string[] name
float64[] position   # rad
float64[] velocity   # rad/s
float64[] stiffness  # N m/rad
float64[] damping    # N m s/rad
float64[] effort     # N m

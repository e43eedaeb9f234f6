# Estimates from the avatar's pose. They are not medical measurements.
std_msgs/Header header

string[] names             # l_biceps, l_triceps, r_biceps, r_triceps
float64[] activations      # from the elbow's bend: 0 is relaxed and 1 contracted
float64[] efforts          # from the elbow's torque, as a share of the muscle's strength, 0 to 1

float64[2] elbow_bends     # left and right, in radians; 0 is straight
float64[2] elbow_torques   # N m, held balls included; positive bends the arm

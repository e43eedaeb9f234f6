# A recognised gesture. The stamp is that of the sample that completed it.
std_msgs/Header header

string label
float64 confidence  # 0 to 1
float64 power 1.0   # its mean acceleration against that of the gesture as taught: 2 is twice as forceful

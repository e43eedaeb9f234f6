# Whose joint each contact of a plan names. It is sent just before the ContactPlan with the same number.
std_msgs/Header header

uint64 number
string[] players  # for each of that plan's contacts: a player's name, or empty for the floor, a prop or a serve

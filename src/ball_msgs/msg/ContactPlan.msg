# The whole plan for every ball: its latest contacts and all that are known to come, in time order.
# A newer plan replaces this one. After its last contact a ball is left to free physics.
std_msgs/Header header

uint64 number
Ball[] balls
Contact[] contacts

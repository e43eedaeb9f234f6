# Every finger that is down. Repeat it while any is: after half a second of silence all count as lifted.
std_msgs/Header header

Touch[] touches

# Goals and baskets so far.
std_msgs/Header header

string[] players
uint32[] scored  # for each player
string scorer    # who scored last; empty until someone has
string prop      # and in which goal or hoop

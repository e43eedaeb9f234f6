# How a request for a move has ended, whoever asked.
std_msgs/Header header

string PLAYED=played
string REFUSED=refused
string CANCELLED=cancelled
string status  # one of the above
string name    # the move that was asked for
string reason  # why it was not played, in a sentence

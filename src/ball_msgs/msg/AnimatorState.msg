# What plays, and what the animator needs next. Sent whenever it changes.
std_msgs/Header header

string CLIPS=clips
string RESPONSE=response
string HANDS=hands
string TOUCH=touch
string source                  # who drives the pose: one of the above, or "body" for a person's whole body

uint64 number                  # the playing clip's place in the performance, from 0
string move
string clip
builtin_interfaces/Time until  # when the playing clip hands over
string next_move               # empty until the next clip is fixed
string[] moves                 # every move that these takes allow

# The first place in the performance that has no clip yet.
uint64 open_number
string open_after                     # the clip that it follows
builtin_interfaces/Time open_start    # when its blend will begin
builtin_interfaces/Time open_decide   # requests in effect by this time count for it

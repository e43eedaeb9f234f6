# What a robot that keeps a ball up is doing, as its controller sees it. Places are in the header's frame.
std_msgs/Header header

string DISABLED=disabled      # at rest, until `robot/enable`
string STOPPED=stopped        # at rest, until the move `serve`
string WAITING=waiting        # at rest, until it sees a ball
string PLAYING=playing
string RECOVERING=recovering  # a humanoid steps to keep its balance
string stage                  # one of the above

string limb          # what strikes: `paddle`, `left` or `right`
float64 height       # m from the strike to the top of the flight, as asked
float64 restitution  # of the ball on that limb, as learnt so far

uint32 touches  # since the last drop
uint32 best     # the longest run
uint32 drops

bool has_strike                      # whether the next three hold
geometry_msgs/Point strike           # where the ball's centre will be when it is struck
geometry_msgs/Vector3 strike_normal  # the way that the limb will face
builtin_interfaces/Time strike_time

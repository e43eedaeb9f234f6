# The selector's request to play a clip. AnimatorState says what really plays.
std_msgs/Header header

uint64 number                  # the clip's place in the performance, from 0
string move                    # what the clip does, such as `right_instep`
string clip                    # which clip: its take and its place there
builtin_interfaces/Time start  # when its blend begins
float64 power 1.0
string request                 # the request that it answers; empty for a link or idle play
bool link                      # put in to reach the first move of the queue
string[] queue                 # the requests that still wait

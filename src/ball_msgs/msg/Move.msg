# A request for a move. It takes effect at its stamp plus the selector's `delay`.
# A zero stamp means now.
std_msgs/Header header

string name        # a move (`left_heel`), a kind (`heel`), a side (`left`) or a group (`LR`)
float64 power 1.0  # 1 is an ordinary move, 2 twice as forceful; 0 is read as 1

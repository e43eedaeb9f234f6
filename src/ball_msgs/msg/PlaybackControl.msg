uint8 PLAY=0
uint8 PAUSE=1
uint8 STEP=2   # pause, and go on by `value` poses; back, if it is negative
uint8 SEEK=3   # to `value` seconds from the start
uint8 SPEED=4  # `value` times real time
uint8 action

float64 value

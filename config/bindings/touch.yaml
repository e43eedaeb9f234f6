format: 1
buttons: {0: right_punch, 1: football_kick, 2: jump}
pushes: {z_up: back}

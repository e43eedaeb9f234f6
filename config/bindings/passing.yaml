format: 1
buttons: {0: 4_count, 1: 2_count, 2: 3_count, 6: stop}
pushes: {z_up: back}

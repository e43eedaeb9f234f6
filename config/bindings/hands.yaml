format: 1
buttons: {0: direct, 1: clips, 2: "3", 6: "441", 7: "531", 8: "5"}
pushes: {z_up: back}

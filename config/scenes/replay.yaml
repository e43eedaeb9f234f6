format: 1
description: Show a recorded run again
nodes: [player]
sensors: {}

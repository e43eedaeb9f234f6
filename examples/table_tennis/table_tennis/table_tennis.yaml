format: 1
description: Bounce a table-tennis ball on a paddle
players:
  player: {at: [0, 0], facing: 0, skills: [table_tennis]}
balls: [{kind: table_tennis, at: [1.5, 0]}]

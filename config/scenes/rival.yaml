format: 1
description: The second avatar of spar, which keeps its guard and takes the blows
players:
  player: {at: [1.2, 0], facing: 180, skills: [guard]}

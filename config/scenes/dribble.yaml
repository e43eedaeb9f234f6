description: Dribble a basketball
nodes: [animator, selector, ball, avatar_publisher, markers]
parameters:
  sport: dribble

description: Keep a football in the air
nodes: [animator, selector, ball, avatar_publisher, markers]
parameters:
  sport: juggle

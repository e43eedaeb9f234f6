# ball synth play --show examples/rally.yaml -o rally.mp4
format: 1
description: Two players pass along the ground and through the air
players:
  ada: {at: [0, 0]}
  ben: {at: [7, 0], facing: 180}
balls: [{kind: football, at: [1, 0]}]
steps:
  - {who: ada, do: pass, to: ben}
  - {who: ben, do: pass, to: ada}
  - {who: ada, do: lob, to: ben}
  - {who: ben, do: [right_instep, left_knee, head]}
  - {who: ben, do: lob, to: ada}
  - {who: ada, do: pass, to: ben}
  - {who: ben, do: pass, to: ada}

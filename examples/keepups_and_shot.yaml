# ball synth play --show examples/keepups_and_shot.yaml -o shot.mp4
format: 1
description: Ten seconds of keep-ups with knees and head, ending in a shot at goal
balls: [{kind: football, at: [1, 0]}]
props: {goal: {kind: goal, at: [12, 0], facing: 180}}
steps:
  - {do: fetch}
  - {do: [right_instep, left_knee, right_knee, head, head, left_knee], seconds: 10}
  - {do: shoot, to: goal}

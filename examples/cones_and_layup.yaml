# ball synth play --show examples/cones_and_layup.yaml -o layup.mp4
format: 1
description: Dribble round cones, then a lay-up
balls: [{kind: basketball, at: [0.6, 0]}]
props:
  cone1: {kind: cone, at: [4, 0]}
  cone2: {kind: cone, at: [7, 0]}
  cone3: {kind: cone, at: [10, 0]}
  hoop: {kind: hoop, at: [17, 0], facing: 180}
steps:
  - {do: fetch}
  - {do: run, path: [[2, 0], [4, 0.8], [7, -0.8], [10, 0.8], [12.5, -0.5]]}
  - {do: layup, to: hoop}

format: 1
urdf: package://example-robot-data/robots/talos_data/robots/talos_reduced.urdf

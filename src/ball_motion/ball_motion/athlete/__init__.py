"""The default body: a clothed athlete, made from MakeHuman's data. `skinning.athlete` gives it as a Skin."""

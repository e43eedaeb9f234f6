"""The controller: from measured joints and a tracked ball to commands, by a model of its own."""

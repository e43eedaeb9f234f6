"""Taking a hit: by balancing, by steps, or by falling and getting up."""

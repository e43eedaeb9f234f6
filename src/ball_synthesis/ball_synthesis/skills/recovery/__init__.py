"""Taking a hit: simulated, by captured steps, or by falling and getting up."""

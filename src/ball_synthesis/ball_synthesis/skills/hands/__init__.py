"""Juggling by hand (Kim, Lee and Kim): driven by tracked hands, by clips, or by a siteswap."""

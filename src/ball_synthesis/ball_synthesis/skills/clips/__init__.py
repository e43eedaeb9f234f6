"""What football and basketball share: a library of clips, chained on a timeline (Choi and Kwon)."""

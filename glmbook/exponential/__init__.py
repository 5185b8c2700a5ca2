"""From a density to its exponential form, and from that to a family that glmlib can fit."""

"""The layers, each written as its equation over one sparse product."""

"""Theorems that hold for every value of some parameters, such as a threshold, β, k or an error."""

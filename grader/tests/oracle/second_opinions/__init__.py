"""Exercises as other libraries than PyTorch answer them.

A function has the name of its exercise, takes what a formula takes, and may give anything that NumPy can make an array
of. Its module's LIBRARY names the library and its version.
"""

"""Prove an equality by algebra, or refute it by an example.

`unfold` writes both sides with scalars alone, and `normal_form` cancels them. `values` works
out the same expressions at a point, and shares no code with those two, so each checks the other.
"""

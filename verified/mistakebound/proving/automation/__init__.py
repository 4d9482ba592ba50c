"""Finding proofs about sums, logarithms and powers. Nothing here is trusted.

Z3 is asked only about polynomials: every sum, logarithm or power in a goal becomes an unknown.
When Z3 finds values that defeat the goal, a fact of the library that those values break is added,
and it is asked again. The kernel then joins the facts, so a fault here can only lose a proof.

`==` on terms builds a term. So terms are compared with `is`, looked up in sets and dicts but never
in lists, and stand by their `id` inside a compound key.
"""

"""What Kotlin adds to access paths and scopes (see `name_lookup/summary.py`).

A name without a qualifier may belong to an *implicit receiver*: that of an extension, or one that a function
gives to its lambda. So a scope is followed by the access path of each, from the outermost inwards. Each path
holds in the scope that is written before it. An inferred type is written after its receivers in the same way.
"""

from typing import Final

BEFORE_RECEIVER: Final = "\n"
THIS: Final = "this"  # A first step: the innermost receiver that a lambda or an extension really has.

# After a call, these steps give the receiver or the first parameter of its lambda. After a type, they make
# it the function type that has such a receiver or parameter.
LAMBDA_RECEIVER: Final = "{"
LAMBDA_PARAMETER: Final = "}"

# Starts the name of an extension that is a member of a type, and so needs that type as an implicit receiver.
MEMBER_EXTENSION: Final = "+"
# The name of the member whose type is the companion object, whatever that is called.
COMPANION: Final = "companion object"
# A first step, before a name: the `expect` declaration that an `actual` one answers.
EXPECTED: Final = "!"
# The result of an extension that returns its receiver's own type, as `fun <T : Shop> T.open(): T` does.
SAME_AS_RECEIVER: Final = "@"

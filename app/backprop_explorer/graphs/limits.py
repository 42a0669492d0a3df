"""What a program may ask for. Each limit is checked before the memory it guards is taken."""

MAX_LETTERS = 250_000
MAX_LINES = 20_000
MAX_OPERATIONS = 15_000  # after unrolling
MAX_NUMBERS = 6_000_000  # in all its values together
MAX_AXES = 6
MAX_CALL_DEPTH = 20
MAX_READING_COST = 500_000  # microseconds, as all costs are
MAX_PASS_COST = 3_000_000
MAX_REWRITTEN = 10_000  # numbers that an edit writes out, where they were drawn

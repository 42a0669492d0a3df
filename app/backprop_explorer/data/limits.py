"""How much data may come in."""

MAX_UNITS = 4_096  # in a layer, and so in a row of data
MAX_SAMPLES = 100_000
MAX_TABLE_BYTES = 32 * 2**20  # also once an xlsx is unpacked
MAX_COLUMNS = 2_000
MAX_TABLE_VALUES = 20_000_000  # rows × inputs, after one-hot encoding
MAX_CATEGORIES = 200
MAX_CACHED_BYTES = 400 * 2**20
MAX_DRAWN_POINTS = 5_000
MAX_PASTED_LETTERS = 5_000_000
MAX_MAGNITUDE = 1e100  # sums and squares of numbers below this cannot overflow

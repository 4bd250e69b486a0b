"""What wne accepts at most."""

MAX_LENGTH = 64
MAX_WINDOW = 16
MAX_SIZE = 100_000_000
MAX_DIM = 2048
# ewf is summed in 64-bit fixed point with 28 fractional bits, which leaves 35 for a count.
MAX_CHARACTERS = 2**35 - 1
# What the interpreter, its libraries and the compiler take.
BASE_MEMORY = 300 * 2**20
MIN_MEMORY = 512 * 2**20

"""What wne accepts at most."""

MAX_LENGTH = 64
MAX_WINDOW = 16
MAX_SIZE = 100_000_000
MAX_DIM = 2048
MAX_THREADS = 1024
# ewf is summed in 64-bit fixed point with 28 fractional bits, which leaves 35 for a count.
MAX_CHARACTERS = 2**35 - 1
# What the interpreter, its libraries and the compiler take.
BASE_MEMORY = 300 * 2**20
MIN_MEMORY = 512 * 2**20
# Options that have one name and two meanings. As variables and as keywords of ``train`` they are accepted only with
# their command's name in front, so that an answer key never reaches training.
AMBIGUOUS_OPTIONS = frozenset({"dictionary", "max_length", "method", "min_count", "output", "top", "window", "words"})

"""How much one request to a server may ask. docs/limits.md states these."""

BODY_BYTES = 2_000_000
# What proxies commonly accept in a request line, and a little more.
ADDRESS_BYTES = 16_000
QUERY_CHARACTERS = 2_000
TEXT_CHARACTERS = 500_000
ROWS = 1_000
OFFSET = 10_000
# Values of one filter.
NAMES = 100

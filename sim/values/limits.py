"""The most that a scenario may hold. Anything past these is refused before a battle is laid out."""

FILE_BYTES = 5_000_000
NESTING = 32
INHERITANCE_DEPTH = 50
UNITS = 10_000
MOUNTS = 500_000
GUNS_IN_MOUNT = 100
TUBES = 100
PHASES = 64
DURATION_MINUTES = 60 * 24 * 60
POSTPONED_MINUTES = 366 * 24 * 60

# Over all the ships of a battle.
BATTERIES = 50_000
ORDERS = 200_000
ALL_TUBES = 200_000
SHOTS_IN_MOVE = 2_000_000
TAG_SETS = 100

# The most entries in one list or table, where * stands for any name, and in all of these together.
LENGTHS = {
    "sides": 100,
    "sides.*.units": UNITS,
    "sides.*.units.*.orders": 1_000,
    "sides.*.squadrons": 2_000,
    "sides.*.contacts": 2_000,
    "classes": 2_500,
    "classes.*": 100,
    "classes.*.tags": 20,
    "classes.*.guns": 100,
    "classes.*.sources": 100,
    "classes.*.sources.*.covers": 100,
    "classes.*.batteries": 50,
    "classes.*.batteries.*.mounts": 200,
    "classes.*.batteries.*.bands": 100,
    "classes.*.batteries.*.bands.*.against": 100,
    "classes.*.batteries.*.gun.sources": 100,
    "classes.*.batteries.*.gun.sources.*.covers": 100,
    "weather.changes": 2_000,
    "weather.squalls": 100,
    "variants": 200,
    "history": 2_000,
    "sources": 2_000,
}
ENTRIES = 250_000

# Land.
LANDS = 200
COAST_POINTS = 20_000  # in all
COAST_BYTES = 10_000_000
COAST_RADIUS_NM = 400  # of a chart that `coast` cuts

# Sheets.
SHEETS = 20
DESIGN_BYTES = 50_000_000
SHEET_ROWS = 2**20  # empty ones too; a spreadsheet has no more
COLUMNS = 1_000
TITLE_ROWS = 20
WORKBOOK_BYTES = 50_000_000  # unpacked
WORKBOOK_CELLS = 5_000_000  # of one sheet, from A1 to its last row and column

# Bounds every other number, so that no sum or square can overflow.
MAGNITUDE = 1e12
POSITIONS = 1_000  # in a route or an outline
NAUTICAL_MILES_FROM_PLACE = 1_000  # of a latitude and longitude
ZONES = 1_000

# A ruleset's own dice.
ATTACKS = 20
ROLLS = 12  # in an attack
COUNTS = 3  # that a roll keeps besides its score
VALUES = 100  # in one table; also the places in an order of casualties, and the dice of a ruleset's own
FACES = 100  # of a die; also the rows or columns of a table
POOL = 100  # dice
EXPLOSIONS = 60  # in a row
FORMULA_LETTERS = 300
POINTS_OF_LIFE = 1_000
PAIRS_OF_ENTRIES = 20_000
TURNS_IN_MOVE = 180  # volleys and their barriers
# These keep the working out of the chances to a few seconds.
RESULTS = 20_000  # of a pool whose dice are put in order
PAIRS_OF_RESULTS = 40_000  # in adding one die to a pool
STATES = 100_000  # that one attack tells apart
STEPS = 1_000_000  # in working out one attack in all its states
OUTCOMES = 500_000  # in all

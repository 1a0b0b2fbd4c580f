"""What a spec, a manifest or a settings file may not exceed. Values and text count once for each alias."""

FILE_BYTES = 1_000_000
FRONT_MATTER_CHARACTERS = 20_000
DEPTH = 50
VALUES = 50_000
TEXT_CHARACTERS = 2_000_000
NUMBER_CHARACTERS = 100

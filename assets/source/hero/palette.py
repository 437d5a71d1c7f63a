"""The hero's materials."""

from enum import Enum


class Material(Enum):
    """Each value is an sRGB colour and a roughness."""

    JACKET = (0x12949C, 0.75)
    JACKET_TRIM = (0x0B5F6E, 0.8)
    ORANGE = (0xF7741E, 0.85)
    CREAM = (0xF6F0E2, 0.7)
    TROUSERS = (0x333C52, 0.9)
    LEATHER = (0x70452C, 0.6)
    CHARCOAL = (0x25232A, 0.6)
    SKIN = (0xDFA27C, 0.65)
    LIPS = (0x94503F, 0.65)
    HAIR = (0x47291F, 0.55)
    # The guard's.
    CRIMSON = (0xC23B2E, 0.45)
    TIN = (0x9AA5B1, 0.4)
    BRASS = (0xF0BC4A, 0.35)

    @property
    def linear_colour(self) -> list[float]:
        channels = [byte / 255 for byte in self.value[0].to_bytes(3, "big")]
        return [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]

    @property
    def roughness(self) -> float:
        return self.value[1]

"""Reads the PNG files that keel writes: 8-bit RGB, not interlaced."""
import struct
import zlib


def paeth(left, up, corner):
    guess = left + up - corner
    to_left, to_up, to_corner = abs(guess - left), abs(guess - up), abs(guess - corner)
    return left if to_left <= to_up and to_left <= to_corner else up if to_up <= to_corner else corner


PREDICTORS = [lambda left, up, corner: 0, lambda left, up, corner: left, lambda left, up, corner: up,
              lambda left, up, corner: (left + up) // 2, paeth]


def size(path):
    data = path.read_bytes()
    assert data[:8] == b"\x89PNG\r\n\x1a\n" and data[24:26] == b"\x08\x02", f"{path} is not an RGB PNG"
    return struct.unpack(">II", data[16:24])


def rows(path):
    width, height = size(path)
    data, at, packed = path.read_bytes(), 8, b""
    while at < len(data):
        length, kind = struct.unpack(">I4s", data[at:at + 8])
        packed += data[at + 8:at + 8 + length] if kind == b"IDAT" else b""
        at += length + 12
    filtered, stride = zlib.decompress(packed), 3 * width + 1
    above = bytearray(stride + 2)
    for start in range(0, height * stride, stride):
        predict, row = PREDICTORS[filtered[start]], bytearray(3) + filtered[start + 1:start + stride]
        for i in range(3, len(row)):
            row[i] = (row[i] + predict(row[i - 3], above[i], above[i - 3])) & 255
        yield row[3:]
        above = row


def magenta_share(path):
    """How much of the picture is magenta, a colour that only a test's own bodies have."""
    width, height = size(path)
    count = sum(min(r, b) > 2 * g + 30 for row in rows(path) for r, g, b in zip(row[::3], row[1::3], row[2::3]))
    return count / (width * height)

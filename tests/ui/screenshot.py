#!/usr/bin/python3
"""Runs a command on a pseudo-terminal and saves a picture of its screen.

    tests/ui/screenshot.py docs/screenshot.png -- build/crawltop demo

Needs Debian's python3-pil, python3-pyte and fonts-dejavu-core.
"""

import argparse
import fcntl
import os
import pty
import select
import shutil
import signal
import struct
import tempfile
import termios
import time

import pyte
from PIL import Image, ImageDraw, ImageFont

FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, MARGIN = 20, 12, 24, 14
FOREGROUND, BACKGROUND = "#d8dee9", "#14161b"
NAMED = {"brown": "#c4a000", "brightbrown": "#fce94f"}  # pyte's names for yellow
# Terminals draw these to the cell's edges, whatever the font: left, right, up, down.
LINES = {"─": "lr", "│": "ud", "┬": "lrd", "┴": "lru", "┼": "lrud"}
BLOCKS = "▁▂▃▄▅▆▇█"


class Screen(pyte.Screen):
    """Adds scrolling by several lines, which ncurses uses and pyte lacks."""

    def scroll(self, count, change_lines):
        x, y = self.cursor.x, self.cursor.y
        self.cursor.y = self.margins.top if self.margins else 0
        change_lines(count)
        self.cursor.x, self.cursor.y = x, y

    def scroll_up(self, count):
        self.scroll(count, self.delete_lines)

    def scroll_down(self, count):
        self.scroll(count, self.insert_lines)


class Stream(pyte.ByteStream):
    csi = {**pyte.ByteStream.csi, "S": "scroll_up", "T": "scroll_down"}
    events = pyte.ByteStream.events | {"scroll_up", "scroll_down"}


def capture(command, columns, rows, wait, keys):
    screen = Screen(columns, rows)
    stream = Stream(screen)
    program = os.path.abspath(shutil.which(command[0]) or command[0])
    with tempfile.TemporaryDirectory() as folder:
        child, terminal = pty.fork()
        if child == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
            os.chdir(folder)
            os.execve(program, command, {"TERM": "screen-256color", "LC_ALL": "C.UTF-8"})

        def watch(seconds):
            end = time.monotonic() + seconds
            while select.select([terminal], [], [], max(end - time.monotonic(), 0.03))[0]:
                stream.feed(os.read(terminal, 1 << 16))

        watch(wait)
        for typed in keys:
            os.write(terminal, typed.encode().decode("unicode_escape").encode("latin-1"))
            watch(1)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    return screen


def colour(name, default):
    if name == "default":
        return default
    is_hex = all(digit in "0123456789abcdef" for digit in name)
    return "#" + name if is_hex else NAMED.get(name, name.replace("bright", ""))


def draw_cell(pen, fonts, x, y, cell):
    ink, paper = colour(cell.fg, FOREGROUND), colour(cell.bg, BACKGROUND)
    if cell.reverse:
        ink, paper = paper, ink
    right, bottom = x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1
    middle = x + CELL_WIDTH // 2, y + CELL_HEIGHT // 2
    pen.rectangle((x, y, right, bottom), paper)
    if cell.data in LINES:
        ends = {"l": (x, middle[1]), "r": (right, middle[1]),
                "u": (middle[0], y), "d": (middle[0], bottom)}
        for side in LINES[cell.data]:
            pen.line((middle, ends[side]), ink)
    elif cell.data and cell.data in BLOCKS:
        height = CELL_HEIGHT * (BLOCKS.index(cell.data) + 1) // 8
        pen.rectangle((x, bottom - height + 1, right, bottom), ink)
    else:
        pen.text((x, y), cell.data, ink, fonts[cell.bold])


def render(screen):
    size = screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN
    picture = Image.new("RGB", size, BACKGROUND)
    pen = ImageDraw.Draw(picture)
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", FONT_SIZE)
             for weight in ("", "-Bold")]
    for row in range(screen.lines):
        for column in range(screen.columns):
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            draw_cell(pen, fonts, x, y, screen.buffer[row][column])
    return picture


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("picture")
    parser.add_argument("command", nargs="+")
    parser.add_argument("--size", default="130x36")
    parser.add_argument("--wait", type=float, default=60, help="seconds before the first key")
    parser.add_argument("--keys", action="append", default=[], help=r"to type; \r is Enter")
    options = parser.parse_args()
    columns, rows = map(int, options.size.split("x"))
    screen = capture(options.command, columns, rows, options.wait, options.keys)
    render(screen).save(options.picture, optimize=True)


if __name__ == "__main__":
    main()

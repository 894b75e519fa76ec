"""A program on a pseudo-terminal, with the time at which it shows things."""

import fcntl
import os
import select
import struct
import sys
import termios
import time

import tools
from measure import Unsound

COLUMNS, ROWS = 130, 36


class Terminal:
    def __init__(self, bench, *command, **options):
        sys.path.append(str(tools.python_path(bench, "pyte", "wcwidth")))
        import pyte
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.emulator = pyte.ByteStream(self.screen)
        self.keyboard, device = os.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        # pyte lacks some of what xterm's description uses, but none of screen's.
        environment = {**bench.environment, "TERM": "screen-256color", "LC_ALL": "C.UTF-8"}
        self.process = bench.start(
            *command, **{**options, "stdin": device}, stdout=device, stderr=device, env=environment,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(device)
        bench.callback(os.close, self.keyboard)

    def read(self, patience):
        """What comes within that many seconds; None once the program has gone."""
        try:
            ready = select.select([self.keyboard], [], [], max(0, patience))[0]
            return os.read(self.keyboard, 1 << 16) if ready else b""
        except OSError:
            return None

    def watch(self, seconds):
        """Each piece that arrives in that time, and when. Nothing slow happens meanwhile."""
        pieces, end = [], time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            piece = self.read(left)
            if piece is None:
                raise Unsound(f"the program ended, showing:\n{self.text()}")
            pieces.append((time.monotonic(), piece))
        return pieces

    def text(self):
        return "\n".join(self.screen.display)

    def shows(self, text, patience=120):
        """When the bytes arrived that put the text on the screen."""
        end, shown_at = time.monotonic() + patience, None
        while shown_at is None:
            if time.monotonic() > end:
                raise Unsound(f"no {text!r} in:\n{self.text()}")
            for arrival, piece in self.watch(0.13):
                self.emulator.feed(piece)
                if shown_at is None and text in self.text():
                    shown_at = arrival
        return shown_at

    def settle(self, key):
        """The screen, well after a key."""
        os.write(self.keyboard, key.encode())
        self.emulator.feed(b"".join(piece for _, piece in self.watch(2)))
        return self.text()

    def latency(self, key, text):
        if text in self.text():
            raise Unsound(f"{text!r} is shown before {key!r} is pressed")
        pressed = time.monotonic()
        os.write(self.keyboard, key.encode())
        return self.shows(text, 20) - pressed

    def finish(self):
        while self.read(1) is not None:
            pass
        return self.process.wait()

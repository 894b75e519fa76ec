#!/usr/bin/env python3
"""Prints the named character references, sorted: python3 entities.py > entities.inc"""

from html.entities import html5

print("// Made by entities.py from Python's copy of the WHATWG HTML standard's table. Do not edit.")
line = ""
for name, text in sorted(html5.items()):
    escaped = "".join(f"\\x{byte:02X}" for byte in text.encode())
    entry = f'{{"{name}", "{escaped}"}},'
    if len(line) + len(entry) >= 100:
        print(line)
        line = ""
    line = f"{line} {entry}".lstrip()
print(line)

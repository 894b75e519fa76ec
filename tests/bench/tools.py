"""Finds the servers, manuals and Python peers, or fetches them into the build folder.

Debian's packages are unpacked and not installed, so that no daemon starts.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from measure import Unsound

PYTHON_PEERS = ["aiohttp", "lxml", "uvloop", "cssselect", "scrapy"]
MANUALS = ["postgresql-doc", "python3-doc", "sqlite3-doc", "debian-handbook"]


def output_of(*command, **options):
    try:
        return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout
    except (OSError, subprocess.CalledProcessError) as fault:
        raise Unsound(f"{fault} {getattr(fault, 'stderr', '')}") from None


@cache
def files_of(build, package):
    listed = subprocess.run(["dpkg", "-L", package], capture_output=True, text=True)
    if listed.returncode == 0:
        return [Path(line) for line in listed.stdout.splitlines()]
    unpacked = build / "peers" / package
    if not unpacked.exists():
        print(f"  unpacking {package} into {unpacked}", file=sys.stderr)
        unpacked.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=unpacked.parent) as folder:
            output_of("apt-get", "download", package, cwd=folder)
            output_of("dpkg-deb", "-x", next(Path(folder).glob("*.deb")), Path(folder, "files"))
            Path(folder, "files").rename(unpacked)
    return sorted(unpacked.rglob("*"))


def find_file(build, ending, *packages):
    for package in packages:
        for path in files_of(build, package):
            if str(path).endswith(ending):
                return path
    raise Unsound(f"no {ending} in {' or '.join(packages)}")


def nginx(build):
    """The program, and the module that delays answers."""
    return (find_file(build, "/sbin/nginx", "nginx", "nginx-light"),
            find_file(build, "/ngx_http_echo_module.so", "libnginx-mod-http-echo"))


def manuals(bench):
    """The folder of each manual's first page; only the first manual's in a reduced run."""
    folders = []
    for package in MANUALS if bench.size == 1 else MANUALS[:1]:
        versioned = re.search(r"Depends: (\S*doc\S*)", output_of("apt-cache", "depends", package))
        firsts = [path for path in files_of(bench.build, versioned[1] if versioned else package)
                  if path.name == "index.html"]
        depth = min(len(path.parts) for path in firsts)
        folders += [path.parent for path in firsts if len(path.parts) == depth]
    return folders


def python_path(bench, *modules):
    """A folder with these of Debian's pure-Python libraries, and none built for another Python."""
    folder = bench.folder / "python"
    folder.mkdir(exist_ok=True)
    for module in modules:
        if not (folder / module).exists():
            (folder / module).symlink_to(
                find_file(bench.build, f"/dist-packages/{module}", f"python3-{module}"))
    return folder


@cache
def peer_python(build):
    home = build / "peers" / "python"
    python = os.environ.get("BENCH_PYTHON") or home / "bin" / "python"
    if "BENCH_PYTHON" not in os.environ and not (home / "bin" / "scrapy").exists():
        print(f"  installing {' '.join(PYTHON_PEERS)} into {home}", file=sys.stderr)
        if shutil.which("micromamba"):
            output_of("micromamba", "create", "-y", "-p", home, "-c", "conda-forge", "python=3.12",
                      *PYTHON_PEERS)
        else:
            output_of(sys.executable, "-m", "venv", home)
            output_of(python, "-m", "pip", "install", *PYTHON_PEERS)
    versions = ("import sys, importlib.metadata as m; "
                "print(*(f'{name} {m.version(name)}' for name in sys.argv[1:]), sep=', ')")
    print(f"  Python peers: {output_of(python, '-c', versions, *PYTHON_PEERS).strip()}")
    return python

"""The sites that are crawled: nginx on loopback, and a listener that never answers."""

import http.client
import json
import os
import socket
import time

import tools
from measure import Unsound, extracted, wait_for

CONFIGURATION = """
load_module {echo};
daemon off; {user} pid nginx.pid; error_log nginx.errors crit;
events {{ worker_connections 15000; multi_accept on; }}
http {{
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    types {{ text/html html; application/json json; }}
    default_type application/octet-stream;
    log_format seen
        '$status $server_protocol $connection $sent_http_content_type $host$request_uri';
    access_log seen.log seen buffer=512k flush=50ms;
    sendfile on; tcp_nopush on; open_file_cache max=3000; keepalive_requests 100000000;
    server {{
        {listens}
        root pages;
        location /manuals/ {{ alias manuals/; }}
        location ~ ^/(item|listing|gbk)/ {{ try_files /$1.html =404; }}
        location /api/ {{ try_files /api.json =404; }}
        location /once/ {{ keepalive_timeout 0; try_files /item.html =404; }}
        location ~ ^/wait/([0-9.]+)/ {{
            default_type text/html; echo_sleep $1; echo '<title>Late</title><li>x<li>y<li>z';
        }}
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def loopback_hosts(count):
    return [f"127.1.{number // 250}.{number % 250 + 1}" for number in range(count)]


def write_pages(folder):
    prose = "<p class=text>A plain oak desk, with two drawers and <b>brass</b> handles.</p>" * 20
    cards = "".join(
        f'<div class="card product"><a href="/item/{n}"><h3>Desk &amp; chair {n}</h3></a>'
        f'<span class=price>{n}.50</span><p>Ships in {n % 9} days</p></div>' for n in range(60))
    chinese = "".join(f"<li>第{n}件商品：橡木书桌</li><p>{'两个抽屉，黄铜把手。' * 12}</p>" for n in range(40))
    items = [{"id": n, "name": f"Desk {n}", "tags": ["oak", "brass"], "price": n + 0.5}
             for n in range(100)]
    folder.mkdir()
    (folder / "item.html").write_bytes(
        "<!doctype html><meta charset=utf-8><title>书桌</title>"
        f"<ul><li>oak</li><li>brass</li><li>wax</li></ul>{prose}".encode())
    (folder / "listing.html").write_text(f"<!doctype html><title>Desks</title>{prose}{cards}")
    (folder / "gbk.html").write_bytes(
        f"<!doctype html><meta charset=gbk><title>商品</title><ul>{chinese}</ul>".encode("gbk"))
    (folder / "api.json").write_text(json.dumps({"page": 1, "items": items}))


class Origin:
    """nginx, until the workload ends. `tls` is None, "http1" or "http2"."""

    def __init__(self, bench, hosts=(), tls=None):
        self.bench, self.port = bench, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = bench.folder / "seen.log"
        write_pages(bench.folder / "pages")
        listens = [f"listen {host}:{self.port} backlog=15000;" for host in ("127.0.0.1", *hosts)]
        if tls:
            listens.append(self.secure(tls))
        program, echo = tools.nginx(bench.build)
        # Root's nginx would run as nobody, who may not be able to read the manuals.
        user = "user root;" if os.geteuid() == 0 else ""
        (bench.folder / "nginx.conf").write_text(
            CONFIGURATION.format(echo=echo, user=user, listens="\n".join(listens)))
        self.server = bench.start(program, "-p", bench.folder, "-c", "nginx.conf")
        wait_for(self.mark_log, "nginx", 30)
        self.take_log()

    def secure(self, tls):
        port = free_port()
        self.url = f"https://127.0.0.1:{port}"
        self.certificate = self.bench.folder / "certificate.pem"
        self.bench.run("openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt",
                       "ec_paramgen_curve:P-256", "-subj", "/CN=127.0.0.1", "-addext",
                       "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out",
                       self.certificate)
        # One curve for every side: left to themselves, TLS libraries prefer different ones.
        return (f"listen 127.0.0.1:{port} ssl {'http2' * (tls == 'http2')} backlog=15000; "
                "ssl_protocols TLSv1.3; ssl_ecdh_curve secp384r1; "
                f"ssl_certificate {self.certificate}; ssl_certificate_key key.pem;")

    def serve_manuals(self):
        """The URL of a page that leads to them all."""
        shelf = self.bench.folder / "manuals"
        shelf.mkdir()
        for number, folder in enumerate(tools.manuals(self.bench)):
            (shelf / str(number)).symlink_to(folder)
        links = "".join(f'<a href="{book.name}/index.html">Read</a>' for book in shelf.iterdir())
        (shelf / "index.html").write_text(f"<title>Manuals</title>{links}")
        return f"{self.url}/manuals/index.html"

    def mark_log(self):
        if self.server.poll() is not None:
            raise Unsound(f"nginx exited {self.server.returncode}")
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request("GET", "/mark")
            return connection.getresponse().status
        except ConnectionError:
            return None
        finally:
            connection.close()

    def take_log(self):
        """The protocol, connection and URL of each page served since the last call."""
        marks = self.log.read_bytes().count(b"/mark\n")
        self.mark_log()
        wait_for(lambda: self.log.read_bytes().count(b"/mark\n") > marks, "nginx's log", 30)
        rows = [line.split(" ", 4) for line in self.log.read_text(errors="replace").splitlines()]
        self.log.write_text("")
        return [(protocol, connection, url) for status, protocol, connection, kind, url in rows
                if status == "200" and kind != "application/octet-stream"]

    def work_done(self, folder):
        served = self.take_log()
        work = {"pages": len({url for _, _, url in served}), **extracted(folder)}
        if over_http2 := sum(protocol == "HTTP/2.0" for protocol, _, _ in served):
            work["over HTTP/2"] = over_http2
        if fresh := {connection for _, connection, url in served if "/once/" in url}:
            work["connections"] = len(fresh)
        return work


class Listener:
    """Takes requests and leaves them unanswered, to see when the first one comes."""

    def __init__(self, bench):
        self.bench = bench
        self.socket = bench.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.socket.settimeout(120)
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}"

    def take_request(self):
        try:
            self.bench.enter_context(self.socket.accept()[0]).recv(1)
        except TimeoutError:
            raise Unsound("no request came") from None

    def first_request(self, *command):
        """The process, and the seconds from starting it until a request has arrived."""
        began = time.monotonic()
        process = self.bench.start(*command)
        self.take_request()
        return process, time.monotonic() - began

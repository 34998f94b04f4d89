"""A small shop on loopback: result pages, a search box, a cart, and links that lead elsewhere."""

import html
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Shop(ThreadingHTTPServer):
    def __init__(self, products=(), page_size=3):
        """A product is a name and a price, which is None if it is sold out."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.products, self.page_size = list(products), page_size
        self.cart, self.visits, self.pages, self.redirects, self.delays = [], [], {}, {}, {}

    def listing(self, page, query):
        found = [(name, price) for name, price in self.products if query.lower() in name.lower()]
        items = "".join(
            f"<li><h2>{html.escape(name)}</h2>{_offer(name, price, page)}</li>"
            for name, price in found[(page - 1) * self.page_size : page * self.page_size]
        )
        more = f'<a href="/?page={page + 1}&q={query}">Next</a>' if page * self.page_size < len(found) else ""
        search = '<form><input name="q" aria-label="Search"><button>Go</button></form>'
        return f"<h1>Shop</h1>{search}<p>In the cart: {len(self.cart)}</p><ul>{items}</ul>{more}"


def _offer(name, price, page):
    if price is None:
        return "<p>Sold out</p>"
    fields = f'<input type="hidden" name="name" value="{html.escape(name)}">'
    return f'<p>${price:.2f}</p><form method="post" action="/?page={page}">{fields}<button>Add to cart</button></form>'


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        shop, address = self.server, urlsplit(self.path)
        shop.visits.append(self.path)
        time.sleep(shop.delays.get(address.path, 0))
        asked = dict(parse_qsl(address.query))
        page = shop.pages.get(address.path) or shop.listing(int(asked.get("page", 1)), asked.get("q", ""))
        self._send(302 if address.path in shop.redirects else 200, page, shop.redirects.get(address.path))

    def do_POST(self):
        self.server.cart.append(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))["name"])
        self._send(303, "", self.path)

    def _send(self, status, body, location=None):
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass


@contextmanager
def serving(*args, **options):
    with Shop(*args, **options) as shop:
        threading.Thread(target=shop.serve_forever, args=[0.02], daemon=True).start()
        yield shop
        shop.shutdown()

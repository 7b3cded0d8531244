"""A stand-in for a utility's OpenID Connect provider on loopback, which checks its client."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import requests
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from tests.support.pages import text_of

CLIENT_ID, SECRET = "energy-study", "a-client-secret"
DISCOVERY = ".well-known/openid-configuration"
ADA = {"sub": "c-1", "email": "ada@example.org", "email_verified": True, "meter_id": "M-1"}
ADA |= {"name": "Ada Needless", "address": {"street_address": "1 Needless Lane"}}
LOGIN_PAGE = b"""<!doctype html><title>Town Power</title><link rel="icon" href="data:,">
<form method="post"><button>Log in</button></form>"""


@cache
def key(name="ours"):
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def _base64(value):
    return base64.b64encode(value.encode()).decode()


class Provider:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.login_url = f"http://localhost:{port}/login"  # real ones often lead to another host
        self.customer = dict(ADA)  # whoever logs in next
        self.signed = {}  # claims that the ID token has instead of the right ones
        self.discovered = {}  # the same for discovery. None leaves one out
        self.instead = {}  # by endpoint: a status and a body
        self.signing = {"key": key(), "algorithm": "RS256"}
        self.grants, self.tokens, self.asked = {}, {}, []

    @property
    def settings(self):
        client = {"CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": SECRET}
        return {"NAME": "Town Power", "ISSUER": self.url, "METER_CLAIM": "meter_id", **client}

    def reply(self, method, path, query, form, authorization):
        """Return a status and a body, or for a redirect its address."""
        match method, path:
            case _ if path in self.instead:
                return self.instead[path]
            case "GET", _ if path == DISCOVERY:
                return 200, self.discovery()
            case "GET", "jwks":
                public = RSAAlgorithm.to_jwk(key().public_key(), as_dict=True)
                return 200, {"keys": [public | {"kid": "1", "alg": "RS256"}]}
            case "GET", "authorization":
                return 302, f"{self.login_url}?{urlencode(query)}"
            case "GET", "login":
                return 200, LOGIN_PAGE
            case "POST", "login":
                return self.log_in(query)
            case "POST", "token":
                return self.token(form, authorization)
            case "GET", "userinfo" if authorization.removeprefix("Bearer ") in self.tokens:
                return 200, self.tokens[authorization.removeprefix("Bearer ")]
        return 400, {"error": "invalid_request"}

    def discovery(self):
        names = ["authorization", "token", "userinfo"]
        found = {f"{name}_endpoint": f"{self.url}/{name}" for name in names}
        found |= {"issuer": self.url, "jwks_uri": f"{self.url}/jwks"} | self.discovered
        return {name: value for name, value in found.items() if value is not None}

    def log_in(self, query):
        self.asked.append(query)
        if query["client_id"] != CLIENT_ID or "openid" not in query["scope"].split():
            return 400, {"error": "invalid_request"}
        self.grants[code := secrets.token_hex()] = query, dict(self.customer)
        return 302, f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"

    def token(self, form, authorization):
        if authorization != f"Basic {_base64(f'{CLIENT_ID}:{SECRET}')}":
            return 401, {"error": "invalid_client"}
        query, customer = self.grants.pop(form["code"])
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        if (challenge, form["redirect_uri"]) != (query["code_challenge"], query["redirect_uri"]):
            return 400, {"error": "invalid_grant"}
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT_ID, "sub": customer["sub"], "iat": now}
        claims |= {"exp": now + 300, "nonce": query["nonce"]}
        # Unless it is told to ask, its own session from yesterday is enough.
        claims["auth_time"] = now if query.get("prompt") == "login" else now - 86400
        id_token = jwt.encode(claims | self.signed, headers={"kid": "1"}, **self.signing)
        self.tokens[access := f"access-{secrets.token_hex()}"] = customer
        return 200, {"access_token": access, "token_type": "Bearer", "id_token": id_token}


@contextmanager
def serving():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url, sent = (
                urlsplit(self.path),
                self.rfile.read(int(self.headers["Content-Length"] or 0)),
            )
            query, form = dict(parse_qsl(url.query)), dict(parse_qsl(sent.decode()))
            authorization = self.headers.get("Authorization", "")
            status, body = provider.reply(self.command, url.path[1:], query, form, authorization)
            self.send_response(status)
            if status == 302:
                self.send_header("Location", body)
            is_page = isinstance(body, bytes)
            self.send_header("Content-Type", "text/html" if is_page else "application/json")
            self.end_headers()
            self.wfile.write(body if is_page else json.dumps(body).encode())

        def do_POST(self):
            self.do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        provider = Provider(server.server_port)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield provider
        finally:
            server.shutdown()


def way_back(leaving):
    """Do at the provider what a browser would, and return where it is sent afterwards."""
    login_page = requests.get(leaving["Refresh"].removeprefix("0; url="), timeout=5)
    return requests.post(login_page.url, allow_redirects=False, timeout=5).headers["Location"]


def sign_in(client, url="/account/utility/", **form):
    """Press a button that leads to the utility, and return the page on which that ends."""
    leaving = client.post(url, form)
    return client.get(way_back(leaving), follow=True) if "Refresh" in leaving else leaving


def agree(client, page, **changes):
    assert "has confirmed that you are its customer" in text_of(page)
    form = page.context["form"]
    filled = {"email": form["email"].value() or "", "version": form.consent_text.pk}
    return client.post("/account/utility/join/", filled | {"consent": "on"} | changes, follow=True)


def join(client, **changes):
    return agree(client, sign_in(client), **changes)

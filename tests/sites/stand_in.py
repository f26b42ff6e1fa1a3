"""What the stand-ins for course sites share: a server on loopback, a log of requests, and injected failures."""
import dataclasses
import email.parser
import email.policy
import http.server
import json
import threading
import urllib.parse

TOKEN = "5ecre7~t0ken0f0the0teacher"


@dataclasses.dataclass
class Request:
    method: str
    target: str  # The path and the query, as they came.
    headers: dict  # By their names in lower case.
    body: bytes
    fields: list  # The pairs of the query and the form.
    files: dict  # By field, the name and the bytes.

    @property
    def path(self):
        return urllib.parse.unquote(urllib.parse.urlsplit(self.target).path)

    def field(self, name, default=None):
        return dict(self.fields).get(name, default)

    def holds(self, text):
        whole = f"{self.target} {self.headers} {self.body!r}"
        return text in urllib.parse.unquote(whole)


@dataclasses.dataclass
class Reply:
    body: object = None  # Bytes, or what becomes JSON.
    status: int = 200
    headers: dict = dataclasses.field(default_factory=dict)
    cut: bool = False  # The connection ends in the middle of the body.


HANG = "no answer comes"
DROP = "the connection is closed"


def read_request(handler):
    body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
    fields = urllib.parse.parse_qsl(urllib.parse.urlsplit(handler.path).query, keep_blank_values=True)
    files = {}
    kind = handler.headers.get("Content-Type", "")
    if kind.startswith("multipart/"):
        form = email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(
            f"Content-Type: {kind}\r\n\r\n".encode() + body)
        for part in form.iter_parts():
            name = part.get_param("name", header="content-disposition")
            if part.get_filename() is None:
                fields.append((name, part.get_payload(decode=True).decode()))
            else:
                files[name] = (part.get_filename(), part.get_payload(decode=True))
    else:
        fields += urllib.parse.parse_qsl(body.decode(), keep_blank_values=True)
    headers = {name.lower(): value for name, value in handler.headers.items()}
    return Request(handler.command, handler.path, headers, body, fields, files)


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        owner = self.server.owner
        reply = owner.take(read_request(self))
        if reply is HANG:
            owner.closing.wait(30)
        if reply in (HANG, DROP):
            self.close_connection = True
            return
        is_json = not isinstance(reply.body, bytes)
        body = json.dumps(reply.body).encode() if is_json else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json" if is_json else "text/plain",
                            "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:len(body) // 2] if reply.cut else body)
        self.close_connection = reply.cut

    do_GET = do_POST = do_PUT = do_DELETE = serve

    def log_message(self, *arguments):
        pass


class Listener(http.server.ThreadingHTTPServer):
    def server_bind(self):
        self.socket.bind(self.server_address)  # With no look-up of a name.

    def handle_error(self, request, address):
        pass  # A client that gives up is part of the tests.


class Server:
    """Answers with `answer`, unless an injected failure comes first."""

    def __init__(self, answer=None, tls=None):
        self.requests = []
        self.failures = []
        self.bugs = []
        self.closing = threading.Event()
        self.lock = threading.RLock()
        if answer:
            self.answer = answer
        self.listener = Listener(("127.0.0.1", 0), Handler)
        self.listener.owner = self
        port = self.listener.socket.getsockname()[1]
        if tls:
            self.listener.socket = tls.wrap_socket(self.listener.socket, server_side=True)
        self.root = f"{'https' if tls else 'http'}://127.0.0.1:{port}"
        threading.Thread(target=self.listener.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.listener.shutdown()
        self.listener.server_close()
        assert not self.bugs

    def inject(self, matches, reply, times=1, skip=0, after_doing_it=False):
        """`reply` is a Reply, HANG, DROP, or a function of the request that gives one of those."""
        self.failures.append(dict(matches=matches, reply=reply, times=times, skip=skip, after=after_doing_it))

    def take(self, request):
        with self.lock:
            self.requests.append(request)
            try:
                return self.failure_for(request) or self.answer(request)
            except Exception as bug:
                self.bugs.append((request.target, repr(bug)))
                return Reply(repr(bug).encode(), 400)

    def failure_for(self, request):
        for failure in self.failures:
            if failure["times"] == 0 or not failure["matches"](request):
                continue
            failure["skip"] -= 1
            if failure["skip"] >= 0:
                continue
            failure["times"] -= 1
            if failure["after"]:
                self.answer(request)
            return failure["reply"](request) if callable(failure["reply"]) else failure["reply"]
        return None


@dataclasses.dataclass
class Given:
    """What one student has on the site."""
    points: float = None  # After any late penalty of the site's.
    comments: list = dataclasses.field(default_factory=list)  # As the student reads them.
    files: dict = dataclasses.field(default_factory=dict)  # By name, the bytes.


class Site(Server):
    """One assignment out of 100 points, which takes TOKEN. A subclass has all of these, for test_cycle.py.

    Its constructor takes the keywords `due` (seconds since 1970), `teams`, `blind` and `tls`.
    """

    address = None  # Of the assignment, for `site:`.

    def answer(self, request):
        raise NotImplementedError

    def add_student(self, name, email, team=None):
        """Returns their id. `team` is a name."""
        raise NotImplementedError

    def hand_in(self, user, files, time):
        """`files` has text by name. It replaces what they or their team had, in the way that is usual there."""
        raise NotImplementedError

    def extend(self, user, due):
        raise NotImplementedError

    def reveal(self):
        """Ends blind marking."""
        raise NotImplementedError

    def give_by_hand(self, user, points=None, comment=None, files=None):
        """As the token's owner would in the browser."""
        raise NotImplementedError

    def given(self, user):
        """Returns a Given."""
        raise NotImplementedError

    def is_download(self, request):
        """Whether it asks for a file that a student handed in."""
        raise NotImplementedError

    def is_change(self, request):
        """Whether it uploads, saves or deletes anything."""
        raise NotImplementedError

    def is_save(self, request):
        """Whether it sets points."""
        raise NotImplementedError

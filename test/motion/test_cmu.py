import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ball_motion import BallError, read_take
from ball_motion.files import user_file
from ball_motion.reading import find_takes


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def site(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        server.files, server.asked, server.withheld = {}, [], 0
        monkeypatch.setenv("BALL_CMU_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_take_is_downloaded_once_with_its_terms(site, data, ball, tmp_path):
    site.files = {f"/subjects/16/{name}": (data / "rigs" / name).read_bytes() for name in ("16.asf", "16_17.amc")}
    status, _, said = ball("convert", "cmu:16_17", "-o", tmp_path / "walk.csv")
    assert status == 0
    assert "downloading" in said
    assert "may not be resold" in said
    assert read_take("CMU:016_17").root == pytest.approx(read_take(data / "rigs/16_17.amc").root)
    assert sorted(site.asked) == sorted(site.files)


def test_names_and_ranges_are_spelt_as_on_the_site():
    assert find_takes(["cmu:6_9-11, cmu:141_16.amc"]) == ["cmu:06_09", "cmu:06_10", "cmu:06_11", "cmu:141_16"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cmu:", "give a subject and a trial"),
        ("cmu:../06_10", "give a subject and a trial"),
        ("cmu:06_10-02", "goes upward"),
        ("cmu:06_01-99", "at most 50"),
        ("cmu:06_01-03", "only one take"),
        ("cmu:06_99", "there is no http"),
    ],
)
def test_a_wrong_name_is_refused(name, cause):
    with pytest.raises(BallError, match=cause):
        read_take(name)


@pytest.mark.parametrize(
    ("body", "withheld", "cause"),
    [(b"<html>Log in</html>", 0, "login page"), (b"1\nroot 0 0", 9, "broke off"), (b"1\nroot ", 1 << 30, "limit")],
)
def test_a_bad_download_is_not_kept(site, body, withheld, cause):
    site.files, site.withheld = {"/subjects/06/06_10.amc": body}, withheld
    with pytest.raises(BallError, match=cause):
        read_take("cmu:06_10")
    assert not user_file("cache", "cmu").exists()


def test_offline_the_message_says_where_to_save_the_file(monkeypatch, refusal):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("BALL_CMU_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        said = refusal("analyze", "cmu:06_10", "--sport", "dribble")
    assert "cannot be reached" in said
    assert str(user_file("cache", "cmu/06_10.amc")) in said

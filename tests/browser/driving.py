"""Starting StarTrack and using it as an analyst would. Every wait is for a condition."""

import os
import shutil
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
from playwright.sync_api import expect

PATIENCE = int(os.environ.get("STARTRACK_PATIENCE", 180))  # seconds; the first training compiles every kernel
CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"),
    # Whatever a page asks for, the browser reaches only this computer.
    *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
]
STARTRACK = [sys.executable, "-c", "from startrack_core.cli import main; main()"]
CHECKOUT = Path(__file__).parents[2]
SETTLED = """() => document.querySelector('[data-testid=stApp][data-test-script-state=notRunning] h1')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')"""

expect.set_options(timeout=PATIENCE * 1000)


def find_chromium():
    return os.environ.get("STARTRACK_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (answer := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return answer


class Server:
    """The dashboard in a process of its own, with `folder` as its working folder."""

    def __init__(self, home, folder, *options, port=None, host="127.0.0.1", command=None):
        self.port, self.host, self.folder = port or free_port(), host, Path(folder)
        self.url = f"http://{host}:{self.port}"
        self.command = command or [*STARTRACK, "--no-browser", "--port", str(self.port), *options]
        self.environment = os.environ | {"STARTRACK_HOME": str(home), "PYTHONPATH": str(CHECKOUT)}
        self._log = self.folder / f"server-{self.port}.log"

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)
        wait_until(self._answers, "the server")
        return self

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return self.request("/_stcore/health").status == 200
        except OSError:
            return False

    def request(self, path, method="GET", **headers):
        """A plain request, with no cookies but those given. The content is in `.body`."""
        connection = HTTPConnection(self.host, self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def wait_for_workers(self):
        """Until the server and the processes that it started have nothing left to do."""
        server = psutil.Process(self.process.pid)

        def seconds_used():
            return sum(sum(each.cpu_times()[:4]) for each in (server, *server.children()))

        def is_idle():
            before = seconds_used()
            time.sleep(1)
            return seconds_used() - before < 0.1

        wait_until(is_idle, "the workers")

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error):
        self.kill()


class Tab:
    """One browser tab. `page` is Playwright's, `main` the page's own area and `sidebar` the shared one."""

    def __init__(self, browser, url, theme="light", height=900):
        self.url, self.outside_requests = url, []
        self.page = browser.new_context(viewport={"width": 1280, "height": height}, color_scheme=theme).new_page()
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.on("request", self._note_request)
        self.page.on("console", self._note_blocked_request)
        self.main, self.sidebar = self.page.get_by_test_id("stMain"), self.page.get_by_test_id("stSidebar")

    def _note_request(self, request):
        is_ours = request.frame.url.startswith(self.url) and not request.is_navigation_request()
        if is_ours and urlsplit(request.url).netloc not in ("", urlsplit(self.url).netloc):
            self.outside_requests.append(request.url)

    def _note_blocked_request(self, message):
        if "Content Security Policy" in message.text:
            self.outside_requests.append(message.text)

    def open(self, name="", **query):
        """Open a page by its address, as from a bookmark: `open("rankings", project="Hotels")`."""
        self.page.goto(f"{self.url}/{name}?{urlencode(query, doseq=True)}".removesuffix("?"))
        return self.settle()

    def go(self, title):
        """Open a page from the menu."""
        link = self.page.get_by_test_id("stSidebarNav").get_by_role("link").filter(has_text=title)
        link.click()
        expect(self.main.get_by_role("heading", level=1).first).to_contain_text(title)
        return self.settle()

    def settle(self):
        """Wait until the page is drawn. After a click, first `see` what the click brings about."""
        self.page.wait_for_function(SETTLED)
        return self

    def click(self, label):
        self.page.get_by_role("button", name=label).first.click()
        return self

    def see(self, text):
        """Wait for text, or a pattern, in the page's own area. Table cells count."""
        expect(self.main).to_contain_text(text)
        return self.settle()

    def see_no(self, text):
        expect(self.main).not_to_contain_text(text)
        return self.settle()

    def choose(self, label, option):
        """Pick from a select box or a multiselect."""
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.page.keyboard.press("Escape")
        return self

    def upload(self, *paths):
        """Give files to the page's first uploader, and wait until the server has them."""
        with self.page.expect_response(lambda response: "/upload_file/" in response.url):
            self.main.locator("input[type=file]").first.set_input_files(paths)
        return self

    def download(self, label):
        with self.page.expect_download() as started:
            self.click(label)
        return started.value

    def errors(self):
        return self.page.locator("[data-testid=stAlertContentError], [data-testid=stException]").all_inner_texts()

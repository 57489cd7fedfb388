"""Both ways of starting are private to this computer."""

import os
import shutil
import subprocess
import sys

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driving import CHECKOUT, STARTRACK, Server, free_port

STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", str(CHECKOUT / "dashboard.py"), "--server.headless", "true"]


@pytest.mark.parametrize("way", ["startrack", "streamlit run"])
def test_by_default_only_this_computer_is_served(way, projects_folder, tmp_path):
    port = free_port()
    command = [*STREAMLIT_RUN, "--server.port", str(port)] if way == "streamlit run" else None
    with Server(projects_folder, tmp_path, port=port, command=command) as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
        assert f"http://localhost:{port}" in server.log
        assert "default-src 'self'" in server.request("/").getheader("Content-Security-Policy")
        assert server.request("/", Host=f"localhost:{port}").status == 200
        assert server.request("/", Host="elsewhere.example").status == 400
        stream = f"ws://127.0.0.1:{port}/_stcore/stream"
        with connect(stream, origin=server.url, proxy=None):
            pass
        with pytest.raises(InvalidStatus, match="403"):
            connect(stream, origin=f"http://localhost:{port + 1}", proxy=None)


def test_the_command_refuses_to_share_without_sign_in(tmp_path):
    # In a network of its own, so that even a failure of this test exposes nothing.
    isolated = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("unshare") or subprocess.run([*isolated, "true"], check=False).returncode:
        pytest.skip("needs a network namespace")
    command = [*isolated, *STARTRACK, "--no-browser", "--host", "0.0.0.0"]
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT), "HOME": str(tmp_path)}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs sign-in" in " ".join(result.stderr.split())
    assert "Traceback" not in result.stderr

"""StarTrack as a user gets it: installed into a fresh environment, and started elsewhere with no network."""

import os
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.browser.driving import CHECKOUT, Server, free_port

# Python imports this first, in the server and in its workers.
NO_NETWORK = """
import sys

def refuse(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("localhost", "127.0.0.1", "::1"):
        with open({log!r}, "a") as log:
            print(host, file=log)
        raise OSError("there is no network")

sys.addaudithook(refuse)
"""


def run(*command):
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def wheel(require, tmp_path_factory):
    require(os.environ.get("CI"), "downloads every dependency again; set CI=1 to run it")
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--outdir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    return folder / ("Scripts" if os.name == "nt" else "bin")


def test_the_wheel_claims_one_top_level_name_and_holds_no_secrets(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"startrack_core"}
    assert [name for name in names if ".streamlit" in name] == ["startrack_core/app/.streamlit/config.toml"]
    assert any(name.endswith("/NOTICE") for name in names)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_trains_the_sample_with_no_network(source, wheel, programs, new_tab, projects_folder, tmp_path):
    run(programs / "python", "-m", "pip", "uninstall", "--yes", "startrack")
    run(programs / "python", "-m", "pip", "install", wheel if source == "wheel" else f"git+{CHECKOUT.as_uri()}")
    attempts, port = tmp_path / "attempts.txt", free_port()
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK.format(log=str(attempts)))
    command = [programs / "startrack", "--no-browser", "--port", str(port)]
    server = Server(projects_folder, tmp_path, port=port, command=command)
    server.environment["PYTHONPATH"] = str(tmp_path)
    with server:
        tab = new_tab(server).open().click("Open the sample").see("Cancel")
        tab.go("Accuracy").see("exactly right for")
        assert tab.errors() == []
    assert not attempts.exists(), attempts.read_text()
    assert "Traceback" not in server.log

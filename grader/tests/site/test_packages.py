"""Makes the packages, and uses them as someone who is not root and cannot see the checkout."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from places import BUILD, PMPP, ROOT

NOBODY = 65534


@pytest.fixture(scope="module")
def home() -> Iterator[Path]:
    """A folder that holds both packages, unpacked. The folders of pytest are closed to other users."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder / "packages"], check=True)
        (tarball,) = folder.glob("packages/*.tar.gz")
        (deb,) = folder.glob("packages/*.deb")
        (folder / "a tarball").mkdir()
        subprocess.run(["tar", "-xf", tarball, "-C", folder / "a tarball", "--strip-components=1"], check=True)
        subprocess.run(["dpkg-deb", "--raw-extract", deb, folder / "deb"], check=True)
        if os.geteuid() == 0:
            os.chown(folder, NOBODY, NOBODY)
        yield folder


@pytest.fixture
def closed_checkout() -> Iterator[None]:
    """Closes it by its mode, since a container may not allow a mount namespace."""
    mode = ROOT.stat().st_mode
    ROOT.chmod(mode & ~0o077)
    yield
    ROOT.chmod(mode)


def as_stranger(home: Path, folder: Path, *command: str | Path) -> subprocess.CompletedProcess[str]:
    drop = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    nvcc = Path(os.environ.get("PMPP_NVCC") or shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc")
    variables = {"HOME": str(home), "PATH": f"{nvcc.parent}:/usr/bin:/bin"}
    return subprocess.run([*drop, *command], cwd=folder, env=variables, capture_output=True, text=True, check=False)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
@pytest.mark.usefixtures("closed_checkout")
@pytest.mark.parametrize("prefix", ["a tarball", "deb/usr"])
def test_a_learner_starts_from_a_package(home: Path, prefix: str) -> None:
    pmpp = home / prefix / "bin/pmpp"
    workspace = home / f"work with {prefix[-3:]}"
    assert as_stranger(home, home, "test", "-e", ROOT / "chapters").returncode == 1

    made = as_stranger(home, home, pmpp, "init", workspace)
    assert made.returncode == 0, made.stderr
    failed = as_stranger(home, workspace, pmpp, "check")
    assert (failed.returncode, "vectoradd  FAIL" in failed.stdout) == (1, True), failed

    (starter,) = workspace.glob("starter/*/vectoradd.cu")
    starter.write_text((home / prefix / "share/pmpp/solutions/01-data-parallelism/vectoradd.cu").read_text())
    passed = as_stranger(home, workspace, pmpp, "check", "vectoradd")
    assert (passed.returncode, "vectoradd  PASS" in passed.stdout) == (0, True), passed


def test_the_package_has_all_that_the_build_puts_in_its_library(home: Path) -> None:
    def names(prefix: Path) -> set[Path]:
        return {file.relative_to(prefix) for file in prefix.glob("lib/pmpp/**/*")}

    assert names(BUILD) <= names(home / "a tarball")


def test_nothing_installed_looks_for_libraries_outside_the_package(home: Path) -> None:
    files = [file for file in (home / "a tarball").rglob("*") if file.is_file() and file.read_bytes()[:4] == b"\x7fELF"]
    searched = re.findall(
        r"Library r(?:un)?path: \[(.*)\]", subprocess.check_output(["readelf", "-d", *files], text=True)
    )
    assert searched
    assert [path for paths in searched for path in paths.split(":") if not path.startswith("$ORIGIN")] == []


def test_the_deb_names_what_it_needs(home: Path) -> None:
    (depends,) = re.findall(r"(?m)^Depends: .*", (home / "deb/DEBIAN/control").read_text())
    assert "g++" in depends
    assert "libc6" in depends


def test_the_man_page_has_every_command_and_option(home: Path) -> None:
    manual = home / "a tarball/share/man/man1/pmpp.1"
    shown = subprocess.run(
        ["groff", "-k", "-man", "-ww", "-Tutf8", "-P-cbou", manual], capture_output=True, text=True, check=True
    )
    assert shown.stderr == ""
    commands = re.findall(r"(?m)^  ([a-z]+)  ", subprocess.check_output([PMPP, "--help"], text=True))
    assert "check" in commands
    for command in commands:
        assert f"pmpp {command} " in shown.stdout
        for option in re.findall(r"--[-a-z]+", subprocess.check_output([PMPP, command, "--help"], text=True)):
            assert option in shown.stdout or option == "--help"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ch", "check"),
        ("check --de", "--device"),
        ("check --device e", "emulator"),
        ("check vectors", "vectorsum"),
        ("check --json vectors", "vectorsum"),
        ("check mine.cu --exercise hist", "histogram"),
        ("check --junit vectors", ""),
        ("hint vectors", "vectorsum"),
        ("run vectors", ""),
    ],
)
def test_completion(home: Path, typed: str, offered: str) -> None:
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pmpp; echo "${COMPREPLY[@]}"'
    prefix = home / "a tarball"
    arguments = [prefix / "share/bash-completion/completions/pmpp", prefix / "bin/pmpp"]
    assert subprocess.check_output(["bash", "-c", script, *arguments, *typed.split()], text=True).strip() == offered

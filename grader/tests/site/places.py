"""Where the things under test are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
SITE = BUILD / "site"
PMPP = BUILD / "bin/pmpp"


def address(page: str) -> str:
    return (SITE / page).as_uri()

"""Finds the modules of a package, so that a new topic needs no list to be changed."""

import pkgutil
from importlib import import_module
from types import ModuleType


def modules_of(package: str) -> list[ModuleType]:
    return [import_module(f"{package}.{one.name}") for one in pkgutil.iter_modules(import_module(package).__path__)]

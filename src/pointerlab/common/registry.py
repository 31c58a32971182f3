"""Models, data sets and problems by name. Adding one edits no other file."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from typing import TypeVar

Entry = TypeVar("Entry")


class Registry(Mapping[str, Entry]):
    """The `attribute` of each module of some packages, or of each folder. `s2s_attn` is named `s2s-attn`."""

    def __init__(self, attribute: str, *packages: str, folders: bool = False) -> None:
        self.attribute = attribute
        self.modules = {
            module.name.replace("_", "-"): f"{package}.{module.name}"
            for package in packages
            for module in pkgutil.iter_modules(importlib.import_module(package).__path__)
            if module.ispkg == folders and module.name != "base"
        }

    def __getitem__(self, name: str) -> Entry:
        entry: Entry = getattr(importlib.import_module(self.modules[name]), self.attribute)
        return entry

    def __contains__(self, name: object) -> bool:
        return name in self.modules

    def __iter__(self) -> Iterator[str]:
        return iter(self.modules)

    def __len__(self) -> int:
        return len(self.modules)

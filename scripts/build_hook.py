"""Compiles the editor and takes in the dictionary and Minecraft's names, for a wheel."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

editor = run_path(str(Path(__file__).with_name("editor.py")))
dictionary = run_path(str(Path(__file__).with_name("dictionary.py")))


class EditorHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return [] if editor["has_node"]() else [editor["NODE_WHEEL"]]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        editor["build"]()
        dictionary["take_in"]()
        build_data["artifacts"].extend(["/puzzles/words/built_in/", "/puzzles/content/built_in/"])

"""Bundle the browser code when the package is built, so that the wheel is self-contained."""

import compileall
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        web = Path(self.root, "web")
        npm, node = shutil.which("npm"), shutil.which("node")
        if not (npm and node):
            # An exception would bury the message under the installer's traceback.
            sys.exit(
                "Installing teaparty-site from source needs Node.js 20 or later, with npm: "
                "install it, or install teaparty-site from a wheel."
            )
        if not (web / "node_modules" / "esbuild").exists():
            subprocess.run([npm, "ci", "--omit=dev", "--ignore-scripts"], cwd=web, check=True)
        subprocess.run([node, "build.mjs"], cwd=web, check=True)
        if version == "editable":
            # Installers compile only what they copy. Where PYTHONDONTWRITEBYTECODE is set, as in
            # many containers, every command would otherwise begin by compiling the package.
            compileall.compile_dir(Path(self.root, "teaparty_site"), quiet=1)

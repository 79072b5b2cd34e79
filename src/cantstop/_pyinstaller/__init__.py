"""What PyInstaller must bundle. It cannot see imports made by name or by compiled code.

PyInstaller finds the hooks in this folder through an entry point. Nothing else imports it.
"""

import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1]

# These would bring NumPy, Gymnasium, OpenSpiel or Rich into programs that have no use for them.
# Another hook adds each one, if the program imports it or, for the command, `cantstop.__main__`.
OPTIONAL = ["cantstop._cli", "cantstop.encoding", "cantstop.openspiel", "cantstop.rl"]


def hook_dirs() -> list[str]:
    return [str(Path(__file__).parent)]


def modules_in(*packages: str) -> list[str]:
    """These modules and everything under them, found without importing any."""
    names = (
        ".".join([*path.parent.relative_to(PACKAGE.parent).parts, path.name.partition(".")[0]])
        for path in PACKAGE.rglob("*")
        if path.suffix in (".py", ".so", ".pyd")
    )
    prefixes = tuple(f"{package}." for package in packages)
    found = {name.removesuffix(".__init__") for name in names}
    return sorted(name for name in found if f"{name}.".startswith(prefixes))


def required_modules() -> list[str]:
    """The modules that need no extra, and what they load from the standard library."""
    unwanted = modules_in(*OPTIONAL, __name__, "cantstop.__main__")
    own = [name for name in modules_in("cantstop") if name not in unwanted]
    program = f"""if True:
        import sys
        sys.path.insert(0, {str(PACKAGE.parent)!r})
        for name in {own}:
            __import__(name)
        print(*(name for name, module in sys.modules.items()
                if getattr(module, "__file__", None) and module.__name__ == name))
    """
    loaded = subprocess.check_output([sys.executable, "-I", "-S", "-c", program], text=True).split()
    return own + [name for name in loaded if name.partition(".")[0] in sys.stdlib_module_names]

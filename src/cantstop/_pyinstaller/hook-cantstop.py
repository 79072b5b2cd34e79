from PyInstaller.utils.hooks import collect_data_files

from cantstop._pyinstaller import OPTIONAL, required_modules

hiddenimports = required_modules()
excludedimports = [*OPTIONAL, "numpy"]  # analysis.action_values imports it on use
datas = collect_data_files(
    "cantstop", excludes=[f"**/*.{source}" for source in ("pyi", "pyx", "pxd", "pxi", "h", "typed")]
)

from PyInstaller.utils.hooks import collect_data_files

from cantstop._pyinstaller import modules_in

hiddenimports = modules_in("cantstop.rl", "cantstop.encoding")
# PettingZoo reads its own source when it is imported, and has no hook that says so.
datas = collect_data_files("pettingzoo", include_py_files=True, includes=["**/*.py"])

from cantstop._pyinstaller import modules_in

hiddenimports = modules_in("cantstop._cli")

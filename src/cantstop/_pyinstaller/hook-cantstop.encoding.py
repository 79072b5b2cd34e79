from cantstop._pyinstaller import modules_in

hiddenimports = ["numpy", *modules_in("cantstop.encoding")]

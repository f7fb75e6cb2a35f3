"""Put this script's folder on the user's PATH, or take it off: user_path.py add|remove

The installer does not do it itself, because NSIS would cut a PATH of over 1,024 characters short.
"""

import sys
import winreg
from pathlib import Path

own = Path(__file__).parent
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        value, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        value, kind = "", winreg.REG_EXPAND_SZ
    folders = [folder for folder in value.split(";") if folder and Path(folder) != own]
    if sys.argv[1] == "add":
        folders.append(str(own))
    winreg.SetValueEx(key, "Path", 0, kind, ";".join(folders))

"""The `backtrail` command."""

import shutil
import signal
import sys
import sysconfig

from . import _native


def main() -> None:
    """Run the command with this process's arguments, and exit with its code."""
    # The command has its own way with Ctrl-C.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    script = shutil.which("backtrail", path=sysconfig.get_path("scripts")) if __name__ == "__main__" else None
    sys.exit(_native.command([script or sys.argv[0], *sys.argv[1:]]))


if __name__ == "__main__":
    main()

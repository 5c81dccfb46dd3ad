"""Where the self-contained app starts."""

import multiprocessing

from vehicle_gui.cli.app import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # a worker process is this same program
    main()

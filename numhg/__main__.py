"""The entry point for `python -m numhg`."""

from numhg.cli.app import main

if __name__ == "__main__":  # The service's worker processes import this module too.
    main()

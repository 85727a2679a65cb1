"""`python -m coursework`, for when the `coursework` command is not on the PATH."""

from coursework.cli import main

if __name__ == "__main__":
    raise SystemExit(main())

"""`python -m mag18_cli` is `mag18`."""

from mag18_cli.main import main

if __name__ == "__main__":
    main()

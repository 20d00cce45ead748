"""`python -m docstrata`."""

from docstrata.cli.main import main

if __name__ == "__main__":
    main()

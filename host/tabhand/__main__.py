"""`python -m tabhand`, for where the `tabhand` command is not on the PATH."""

from tabhand.apps.cli import main

main()

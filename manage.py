#!/usr/bin/env python3
from energyminder.cli import main

if __name__ == "__main__":
    main()

from energyminder.cli import main

main()

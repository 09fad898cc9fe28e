from missa.cli import main

main()

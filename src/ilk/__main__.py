from ilk.cli import main

main()

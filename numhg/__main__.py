from numhg.cli.app import main

main()

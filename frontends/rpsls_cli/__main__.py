from rpsls_cli.command import main

main()

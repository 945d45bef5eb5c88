from nomads._apps.cli.main import main

main()

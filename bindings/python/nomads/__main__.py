from nomads._cli import main

main()

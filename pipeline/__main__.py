from vidgist.cli import main

main()

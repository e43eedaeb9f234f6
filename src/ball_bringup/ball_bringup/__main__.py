from ball_bringup.cli import main

main()

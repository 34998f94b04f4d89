from repl_plan.cli import main

main()

from precedent.cli import main

main(prog_name="precedent")

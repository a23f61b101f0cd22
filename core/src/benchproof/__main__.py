from benchproof._cli import main

main(prog_name="benchproof")

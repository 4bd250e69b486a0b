"""What turns a function in ``stages/`` into a command. No other package of the core imports typer."""

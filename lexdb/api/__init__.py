"""The methods of `Lexicon`, a module for each kind of work. Heavy imports wait until a method needs them."""

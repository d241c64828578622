"""What an editor shows of a population file. Only `server` knows the protocol, and nothing here compiles."""

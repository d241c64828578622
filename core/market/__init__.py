"""Where programs meet an instance: accounts, auctions and settlement."""
